#include "results/watch.h"

#include <chrono>
#include <thread>

#include "results/progress.h"

namespace abstrata {

void watch_progress(const std::vector<std::filesystem::path>& files, bool is_terminal,
                    std::ostream& out) {
  std::vector<std::string> shown;
  for (;;) {
    // Opened anew each time: a study that grows replaces its file.
    const StudyProgress progress = measure_progress(Pool(files));
    const std::vector<std::string> bars = progress_bars(progress);
    if (bars != shown) {
      if (!shown.empty())
        out << (is_terminal ? "\033[" + std::to_string(shown.size()) + "A\033[J" : "\n");
      for (const std::string& bar : bars) out << bar << '\n';
      out.flush();
      shown = bars;
    }
    if (progress.total.complete() || !progress.running) return;
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
}

}  // namespace abstrata

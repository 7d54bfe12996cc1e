#include "results/watch.h"

#include <chrono>
#include <thread>

#include "results/progress.h"

namespace abstrata {
namespace {

/// jobs/submit.sh makes this file, and its job removes it when it will not come back.
std::string queue_marker(const std::filesystem::path& file) { return file.string() + ".queued"; }

}  // namespace

void watch_progress(const std::vector<std::filesystem::path>& files, bool is_terminal,
                    std::ostream& out) {
  std::vector<std::string> shown;
  for (;;) {
    std::vector<std::filesystem::path> begun;
    std::string marker;
    for (const std::filesystem::path& file : files) {
      const bool is_queued = std::filesystem::exists(queue_marker(file));
      if (is_queued) marker = queue_marker(file);
      if (!is_queued || std::filesystem::exists(file)) begun.push_back(file);
    }
    // Opened anew each time: a study that grows replaces its file.
    const StudyProgress progress = begun.empty() ? StudyProgress{} : measure_progress(Pool(begun));
    std::vector<std::string> bars;
    if (!begun.empty()) bars = progress_bars(progress);
    if (!marker.empty() && !progress.running) {
      bars.push_back("Waiting for a queued job. If it was cancelled, remove " + marker + ".");
    }
    if (bars != shown) {
      if (!shown.empty())
        out << (is_terminal ? "\033[" + std::to_string(shown.size()) + "A\033[J" : "\n");
      for (const std::string& bar : bars) out << bar << '\n';
      out.flush();
      shown = bars;
    }
    if (marker.empty() && (progress.total.complete() || !progress.running)) return;
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
}

}  // namespace abstrata

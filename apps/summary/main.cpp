#include <unistd.h>

#include <iostream>

#include "common/command_line.h"
#include "common/process.h"
#include "core/error.h"
#include "report/export.h"
#include "report/report.h"
#include "report/summary.h"
#include "results/csv.h"
#include "results/progress.h"
#include "results/verify.h"
#include "results/watch.h"

namespace abstrata {
namespace {

using ResultFiles = std::vector<std::filesystem::path>;

int verify_all(const ResultFiles& files) {
  bool intact = true;
  for (const auto& file : files) intact = verify_results(file, std::cout) && intact;
  return intact ? exit_done : exit_failed;
}

void write_for_other_programs(const Arguments& arguments, const Pool& pool) {
  if (arguments.has("csv")) print_csv(pool.read_measurements(), std::cout);
  if (arguments.has("report")) {
    const std::filesystem::path page = write_report(pool, arguments.text("report"));
    std::cerr << "Wrote " << page.string() << ".\n";
  }
  if (arguments.has("export")) {
    const size_t count = export_arrays(pool, arguments.text("export"));
    std::cerr << "Wrote " << count << " files below " << arguments.text("export") << ".\n";
  }
}

int summarise(const Arguments& arguments) {
  const ResultFiles files(arguments.operands.begin(), arguments.operands.end());
  if (arguments.has("verify")) {
    if (arguments.options.size() > 1) refuse("--verify takes no other option. Run it on its own.");
    return verify_all(files);
  }
  if (arguments.has("watch")) watch_progress(files, isatty(STDERR_FILENO) != 0, std::cerr);
  const Pool pool(files);
  const StudyProgress progress = measure_progress(pool);
  if (arguments.has("csv") || arguments.has("report") || arguments.has("export")) {
    write_for_other_programs(arguments, pool);
    if (!progress.total.complete()) std::cerr << describe(progress) << ".\n";
  } else {
    print_summary(pool, arguments.has("all") ? Detail::all : Detail::brief, std::cout);
  }
  if (progress.total.failed > 0) return exit_failed;
  return arguments.has("watch") && !progress.total.complete() ? exit_can_resume : exit_done;
}

Command summary_command() {
  return {.operands = "RESULTS.h5...",
          .purpose =
              "Shows what a study found, in one screen: the verdicts, the main quantities by "
              "layer, and\n"
              "warnings. Several files are pooled.",
          .example = "abstrata-summary paper.h5 --report paper-report",
          .options = {{"all", "", "show every quantity, and the grounds of each verdict"},
                      {"csv", "", "print every scalar, one a row"},
                      {"report", "DIR", "write report.html, and each figure as PDF, SVG and CSV"},
                      {"export", "DIR", "write weights, states and couplings as .npy files"},
                      {"verify", "", "check every checksum"},
                      {"watch", "", "show progress bars until the job ends, then the results"}},
          .run = summarise};
}

}  // namespace
}  // namespace abstrata

int main(int argc, char** argv) {
  abstrata::set_up_process();
  return abstrata::exit_code_of([&] {
    return abstrata::run_command("abstrata-summary", abstrata::summary_command(),
                                 {argv + 1, argv + argc});
  });
}

#include "results/verify.h"

#include <fmt/format.h>

#include <algorithm>

#include "store/results.h"
#include "text/passage.h"
#include "text/wording.h"

namespace abstrata {

bool verify_results(const std::filesystem::path& file, std::ostream& out) {
  const Results results(file);
  const std::vector<size_t> found = results.damaged_tasks();
  if (found.empty()) {
    const auto done = std::ranges::count(results.tasks(), TaskState::done, &StoredTask::state);
    out << fmt::format("{}: intact, with {} of {} done.\n", file.string(), done,
                       counted(results.tasks().size(), "task"));
    return true;
  }
  out << fmt::format("{}: {}. Run the study again to recompute what is listed.\n", file.string(),
                     counted(found.size(), "damaged task"));
  std::set<size_t> damaged(found.begin(), found.end());
  for (const Entry& entry : results.entries()) {
    if (damaged.erase(entry.task) > 0) print_paragraph(describe(entry), 2, 2, out);
  }
  return false;
}

}  // namespace abstrata

#include "job/resume.h"

#include "core/error.h"
#include "core/text.h"
#include "job/changes.h"
#include "system/stop.h"

namespace abstrata {
namespace {

struct Audit {
  std::vector<bool> finished;
  std::vector<size_t> void_records;  ///< Of tasks that failed or are damaged.
  /// Damage to HDF5's own structures, or room that another release made, takes a new file to mend.
  bool needs_new_file = false;
};

Audit audit(const OpenResults& earlier, const ResultsLayout& layout) {
  Audit found{std::vector<bool>(layout.index.tasks.size()), earlier.torn};
  size_t damaged = earlier.torn.size();
  for (size_t task = 0; task < found.finished.size(); ++task) {
    heed_stop_signal();
    const TaskState state = earlier.index.tasks[task].state;
    found.finished[task] = state == TaskState::done && earlier.sound_outputs(task);
    if (found.finished[task]) continue;
    if (state == TaskState::done) ++damaged;
    if (state != TaskState::waiting) found.void_records.push_back(task);
    if (!earlier.data(task).has_room_for(layout.capacities[task])) found.needs_new_file = true;
  }
  if (damaged > 0) fmt::print(stderr, "Damaged tasks, to be computed again: {}\n", damaged);
  return found;
}

}  // namespace

std::optional<OpenResults> open_earlier_results(const std::filesystem::path& path,
                                                const ResultsLayout& layout, bool may_discard) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  std::optional<OpenResults> earlier;
  try {
    earlier.emplace(path);
  } catch (const InputError& error) {
    refuse("{} It was left as it is; -o names another file for the results.", error.what());
  }
  const std::optional<Loss> loss = find_loss(earlier->index, layout.index);
  if (loss && !may_discard) {
    refuse(
        "{} holds finished results that this study would discard (tasks: {}; they took {}).\n"
        "{}.\n"
        "Nothing was changed. You can\n"
        "  - undo the change (to compare settings, add a [variant.NAME] instead),\n"
        "  - write to another file with -o, or\n"
        "  - give those results up with --discard.",
        path.string(), loss->tasks, format_duration(loss->seconds), loss->cause);
  }
  return earlier;
}

std::vector<bool> prepare_results(const std::filesystem::path& path, const ResultsLayout& layout,
                                  bool may_discard) {
  std::optional<OpenResults> earlier = open_earlier_results(path, layout, may_discard);
  if (!earlier) return lay_out(path, layout);
  if (!same_content(earlier->index, layout.index)) return lay_out(path, layout, &*earlier);
  const Audit found = audit(*earlier, layout);
  if (found.needs_new_file) return lay_out(path, layout, &*earlier);
  earlier.reset();
  remove_unfinished_layout(path);
  if (!found.void_records.empty()) clear_records(path, found.void_records);
  return found.finished;
}

}  // namespace abstrata

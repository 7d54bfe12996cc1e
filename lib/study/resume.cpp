#include "study/resume.h"

#include "core/error.h"
#include "core/text.h"
#include "study/changes.h"

namespace abstrata {
namespace {

/// Which tasks are finished, if the file can be used as it is.
std::optional<std::vector<bool>> finished_if_usable(const OpenResults& earlier,
                                                    const ResultsLayout& layout) {
  if (!same_content(earlier.index, layout.index)) return std::nullopt;
  std::vector<bool> finished(layout.index.tasks.size());
  size_t damaged = earlier.torn.size();
  bool any_failed = false;
  for (size_t task = 0; task < finished.size(); ++task) {
    const TaskState state = earlier.index.tasks[task].state;
    finished[task] = state == TaskState::done && earlier.sound_outputs(task);
    damaged += state == TaskState::done && !finished[task] ? 1 : 0;
    any_failed = any_failed || state == TaskState::failed;
  }
  if (damaged > 0) fmt::print(stderr, "Damaged tasks, to be computed again: {}\n", damaged);
  // A new file also mends damage to HDF5's own structures, which rewriting the data would not.
  return damaged > 0 || any_failed ? std::nullopt : std::optional(finished);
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
  const std::optional<OpenResults> earlier = open_earlier_results(path, layout, may_discard);
  if (!earlier) return lay_out(path, layout);
  if (auto finished = finished_if_usable(*earlier, layout)) return std::move(*finished);
  return lay_out(path, layout, &*earlier);
}

}  // namespace abstrata

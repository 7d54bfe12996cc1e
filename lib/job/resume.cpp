#include "job/resume.h"

#include <sys/resource.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "store/checkpoint_folder.h"
#include "store/locking/guard.h"
#include "system/files.h"
#include "system/log.h"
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
  if (damaged > 0) log_line("Damaged tasks, to be computed again: {}", damaged);
  return found;
}

void require_writable(const std::filesystem::path& path) {
  if (!is_write_protected(path)) return;
  refuse(
      "{} is write-protected, and this study would have to change it. Nothing was changed. Allow "
      "writing (chmod u+w), or go on in a copy that you name with -o.",
      path.string());
}

void require_size_within_limit(const std::filesystem::path& path) {
  rlimit limit{};
  const uintmax_t bytes = std::filesystem::file_size(path);
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur) return;
  refuse("{} has {}, and this job may write files only up to {}. Raise that limit (ulimit -f).",
         path.string(), format_bytes(static_cast<double>(bytes)),
         format_bytes(static_cast<double>(limit.rlim_cur)));
}

void remove_void_checkpoints(const EarlierResults& earlier) {
  const CheckpointFolder checkpoints(earlier.file.path);
  for (const Digest digest : earlier.changes.reused_digests) checkpoints.remove(digest);
  const std::vector<StoredTask>& tasks = earlier.file.index.tasks;
  for (size_t task = 0; task < tasks.size(); ++task) {
    if (earlier.changes.fates[task] == Fate::mended) checkpoints.remove(tasks[task].digest);
  }
}

OpenResults open_or_refuse(const std::filesystem::path& path) {
  try {
    return OpenResults(path);
  } catch (const InputError& error) {
    refuse("{} It was left as it is; -o names another file for the results.", error.what());
  }
}

/// Refuses a study that names no method, and has networks or checkpoints from when that meant CD.
void refuse_if_begun_by_cd(const std::filesystem::path& path, const Index& planned,
                           const std::vector<StoredTask>& stored) {
  const std::set<Digest> digests = digests_as_cd(planned);
  const CheckpointFolder checkpoints(path);
  if (std::ranges::none_of(stored, [&](auto& task) { return digests.contains(task.digest); }) &&
      std::ranges::none_of(digests,
                           [&](Digest digest) { return checkpoints.load(digest).has_value(); })) {
    return;
  }
  refuse(
      "{} has networks of CD, or their checkpoints, and the default method is now \"tempered\". "
      "Nothing was changed. To go on with them, add this line under [training]:\n"
      "  method = \"cd\"\n"
      "To train by the new method instead, write to another file with -o.",
      path.string());
}

bool has_layout(const EarlierResults& earlier, const ResultsLayout& layout) {
  // A file that may not change does without the record of settings that affect no result.
  const Index& stored = earlier.file.index;
  return earlier.changes.reused_digests.empty() && same_results(stored, layout.index) &&
         (stored.provenance.study == layout.index.provenance.study ||
          is_write_protected(earlier.file.path));
}

}  // namespace

std::optional<EarlierResults> open_earlier_results(const std::filesystem::path& path,
                                                   const ResultsLayout& layout, bool may_discard) {
  if (!std::filesystem::exists(path)) {
    if (!may_discard) refuse_if_begun_by_cd(path, layout.index, {});
    return std::nullopt;
  }
  EarlierResults earlier{open_or_refuse(path)};
  const Index& stored = earlier.file.index;
  if (!may_discard) refuse_if_begun_by_cd(path, layout.index, stored.tasks);
  earlier.changes = compare(stored, layout.index);
  if (!has_layout(earlier, layout) ||
      std::ranges::count(earlier.changes.finished_as, std::optional<size_t>()) > 0) {
    require_writable(path);
  }
  if (const std::optional<Loss> loss = find_loss(stored, layout.index, earlier.changes)) {
    if (!may_discard) {
      refuse(
          "{} holds finished results that this study would discard:\n{}\n{}.\n"
          "Nothing was changed. You can\n"
          "  - undo the change (to compare settings, add a [variant.NAME] instead),\n"
          "  - write to another file with -o, or\n"
          "  - give those results up with --discard.",
          path.string(), loss->list, loss->cause);
    }
    log_line("--discard gives up these results of {}:\n{}\n{}.", path.string(), loss->list,
             loss->cause);
    earlier.discards = true;
  }
  const std::string redoing = describe_redoing(stored, earlier.changes);
  if (!redoing.empty()) log_line("{}", redoing);
  return earlier;
}

std::vector<bool> prepare_results(const std::filesystem::path& path, const ResultsLayout& layout,
                                  bool may_discard) {
  std::optional<WriterLockout> lockout;
  if (std::filesystem::is_regular_file(path)) lockout.emplace(path);
  std::optional<EarlierResults> earlier = open_earlier_results(path, layout, may_discard);
  if (!earlier) return lay_out(path, layout);
  if (has_layout(*earlier, layout)) {
    const Audit found = audit(earlier->file, layout);
    if (!found.void_records.empty()) require_writable(path);
    const bool has_work = std::ranges::count(found.finished, false) > 0;
    // Under another hard link the file may be a backup, or another job's.
    if (!found.needs_new_file && !(has_work && std::filesystem::hard_link_count(path) > 1)) {
      if (has_work) require_size_within_limit(path);
      earlier.reset();
      remove_unfinished_layout(path);
      if (!found.void_records.empty()) clear_records(path, found.void_records);
      return found.finished;
    }
  }
  remove_void_checkpoints(*earlier);
  const Inheritance inheritance{earlier->file, earlier->changes.finished_as, earlier->discards};
  return lay_out(path, layout, &inheritance);
}

}  // namespace abstrata

#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "core/checkpoint.h"
#include "core/digest.h"
#include "store/entry.h"

namespace abstrata {

constexpr uint64_t checkpoint_format_version = 1;

struct SavedState {
  double seconds = 0;  ///< Spent on the task so far.
  std::vector<Checkpoint::Part> parts;
};

/// The folder RESULTS.checkpoints, with one file for each unfinished task, named by its digest.
class CheckpointFolder {
 public:
  explicit CheckpointFolder(const std::filesystem::path& results);

  /// Nothing if there is no file or it is damaged: the task then starts over, to the same result.
  /// Refuses a file of a newer format.
  std::optional<SavedState> load(Digest task) const;
  void save(Digest task, SavedState state) const;
  void remove(Digest task) const;
  /// For a finished study: removes the checkpoints of its tasks, and the folder if that leaves it
  /// empty. Those of other tasks may hold days of another run's work, so they stay, with a note.
  void clear(std::span<const StoredTask> tasks) const;

 private:
  /// The one beside the file itself and then, if that was named by a symbolic link, the one beside
  /// the link, in which release 0.2.0 saved.
  std::vector<std::filesystem::path> folders_;
};

}  // namespace abstrata

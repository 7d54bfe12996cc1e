#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/checkpoint.h"
#include "core/digest.h"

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
  /// For a finished study: removes all checkpoints, and the folder unless it holds other files.
  void clear() const;

 private:
  std::filesystem::path file_of(Digest task) const;

  std::filesystem::path folder_;
};

}  // namespace abstrata

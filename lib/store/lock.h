#pragma once

#include <filesystem>
#include <optional>

#include "system/files.h"

namespace abstrata {

/// Marks a results file as in use for as long as any rank of a job lives: ranks outlive a killed
/// launcher. The kernel releases it, so a crash leaves nothing to clear up.
class ResultsLock {
 public:
  enum class Role {
    first,    ///< Refuses a file that another job has.
    joining,  ///< For the other ranks, once the first holds the lock.
  };

  ResultsLock(const std::filesystem::path& results, Role role);
  /// Removes the lock file if no one else holds it.
  ~ResultsLock();

 private:
  bool try_to_own(const std::filesystem::path& results);

  std::filesystem::path path_;
  std::optional<FileDescriptor> file_;
};

bool is_locked(const std::filesystem::path& results);

}  // namespace abstrata

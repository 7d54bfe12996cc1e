#pragma once

#include <filesystem>
#include <optional>
#include <thread>

#include "system/files.h"

namespace abstrata {

/// Marks the path of a results file as in use for as long as any rank of a job lives: ranks outlive
/// a killed launcher. A crash leaves nothing to clear up.
///
/// It is a lock that the kernel holds on RESULTS.lock and, since on some mounts such a lock holds
/// only within one node, also a pulse that the first rank keeps writing into that file.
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
  void own(const std::filesystem::path& results);
  bool try_kernel_lock(const std::filesystem::path& results);
  /// Returns what it wrote.
  std::string write_pulse();

  std::filesystem::path path_;
  std::optional<FileDescriptor> file_;
  size_t pulses_ = 0;
  std::jthread pulse_;
};

bool is_locked(const std::filesystem::path& results);

[[noreturn]] void refuse_second_job(const std::filesystem::path& results);

}  // namespace abstrata

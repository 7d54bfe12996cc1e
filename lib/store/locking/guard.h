#pragma once

#include <filesystem>
#include <string>
#include <thread>

#include "system/files.h"

namespace abstrata {

/// Keeps other writers, but no readers, out of the file itself, under whatever name: programs that
/// heed HDF5's locks, and other jobs. Refuses a file that one of them has.
class WriterLockout {
 public:
  explicit WriterLockout(const std::filesystem::path& results);

  const FileDescriptor& file() const { return file_; }

 private:
  FileDescriptor file_;
};

/// Sees to it that what a job writes ends up at the path that was named. It locks other writers
/// out, and requests a stop if the file is removed, renamed, replaced or cut short.
class ResultsGuard {
 public:
  explicit ResultsGuard(std::filesystem::path results);

  /// For just before the ranks close the file. HDF5 then restores the length and the superblock
  /// that it found on opening, which would leave nothing readable if a program that ignores locks
  /// has added something meanwhile. This saves both for `confirm` to write again.
  void save_foreign_changes();

  /// For when all ranks have closed the file. Puts a copy back if the file has left its path, and
  /// throws unless that path then holds `finished_tasks` results.
  void confirm(size_t finished_tasks);

 private:
  bool is_at_its_path() const;
  void put_back() const;

  std::filesystem::path path_;
  WriterLockout lockout_;
  int64_t bytes_;  ///< As the job found it.
  std::string foreign_head_;
  std::string foreign_tail_;
  std::jthread watch_;
};

}  // namespace abstrata

#pragma once

#include <string>

#include "h5/h5.h"

// Most HDF5 files have no checksums, and the library trusts what it finds in them.

namespace abstrata::h5 {

/// For `main`, before HDF5 or MPI is first used. HDF5 would otherwise shut itself down at exit or
/// with MPI, and in doing so crash on a file that failed to close, as on a full disk.
void start_without_shutdown();

/// Throws if the dataset's shape contradicts its largest shape or the size of its storage. HDF5
/// would read past its buffers, or make up values.
void check_shape(const Dataset& dataset);

/// Refuses a virtual dataset of `file` that lacks a source file, for which HDF5 would give zeros.
void check_virtual_sources(const Dataset& dataset, const std::filesystem::path& file);

/// While it lives, a crash of this thread is the input's fault, and `message` says so.
class RefusalOnCrash {
 public:
  explicit RefusalOnCrash(const std::string& message);
  RefusalOnCrash(const RefusalOnCrash&) = delete;
  RefusalOnCrash& operator=(const RefusalOnCrash&) = delete;
  ~RefusalOnCrash();

  /// What a program's signal handler should print for this thread, or null.
  static const std::string* current_line();

 private:
  std::string line_;
};

}  // namespace abstrata::h5

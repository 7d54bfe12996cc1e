#pragma once

#include <mutex>

namespace abstrata {

/// Held during every call into HDF5 or MPI. Neither is used as thread-safe, and HDF5 calls MPI.
[[nodiscard]] inline std::unique_lock<std::recursive_mutex> lock_libraries() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

}  // namespace abstrata

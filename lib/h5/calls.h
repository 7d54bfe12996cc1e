#pragma once

// For the source files of lib/h5 only: nothing else sees hdf5.h.

#include <hdf5.h>

#include <string_view>

#include "h5/h5.h"
#include "system/library_lock.h"

namespace abstrata::h5 {

/// Take this before any call into HDF5.
[[nodiscard]] std::unique_lock<std::recursive_mutex> enter();

/// Properties for a link whose name is UTF-8, and the groups on whose path are made as needed.
Handle making_groups();

[[noreturn]] void throw_error(std::string_view action, std::string_view subject);

/// Passes on the result of an HDF5 call unless it signals a failure to do `action` to `subject`.
template <class Result>
Result check(Result result, std::string_view action, std::string_view subject = "") {
  if (result < 0) throw_error(action, subject);
  return result;
}

}  // namespace abstrata::h5

#include "h5/calls.h"

#include <fmt/format.h>

namespace abstrata::h5 {

static_assert(std::is_same_v<hid_t, int64_t>);

std::unique_lock<std::recursive_mutex> enter() {
  auto lock = lock_libraries();
  // Some builds of HDF5 keep their error settings by thread.
  thread_local bool started = false;
  if (!std::exchange(started, true)) {
    // HDF5's exit handler crashes on a file that failed to close, as on a full disk.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  return lock;
}

void throw_error(std::string_view action, std::string_view subject) {
  std::string cause;
  const H5E_walk2_t keep_deepest = [](unsigned depth, const H5E_error2_t* error, void* text) {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_deepest, &cause);
  throw Error(fmt::format("HDF5 could not {} {}: {}", action, subject, cause));
}

Handle::~Handle() {
  if (id_ < 0) return;
  const auto lock = lock_libraries();
  H5Idec_ref(id_);
}

}  // namespace abstrata::h5

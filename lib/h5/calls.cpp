#include "h5/calls.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

namespace abstrata::h5 {

static_assert(std::is_same_v<hid_t, int64_t>);

std::unique_lock<std::recursive_mutex> enter() {
  auto lock = lock_libraries();
  // Some builds of HDF5 keep their error settings by thread.
  thread_local bool started = false;
  if (!std::exchange(started, true)) H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

Handle making_groups() {
  Handle links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(links.id(), 1);
  H5Pset_char_encoding(links.id(), H5T_CSET_UTF8);
  return links;
}

void throw_error(std::string_view action, std::string_view subject) {
  std::string cause;
  const H5E_walk2_t keep_deepest = [](unsigned depth, const H5E_error2_t* error, void* text) {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_deepest, &cause);
  // HDF5 gives the system's error only within a long text.
  constexpr std::string_view errno_mark = "errno = ";
  const size_t mark = cause.rfind(errno_mark);
  const int system_error =
      mark == std::string::npos ? 0 : std::atoi(&cause[mark + errno_mark.size()]);
  if (system_error != 0) cause = std::strerror(system_error);
  throw Error(fmt::format("HDF5 could not {} {}: {}", action, subject, cause), system_error);
}

Handle::~Handle() {
  if (id_ < 0) return;
  const auto lock = lock_libraries();
  H5Idec_ref(id_);
}

}  // namespace abstrata::h5

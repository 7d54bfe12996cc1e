#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <utility>

namespace abstrata {

/// Writes a line to standard error. Unlike `fmt::print` it does not throw where that fails: a job
/// must outlive its terminal, a closed pipe, or a full disk under its log.
template <class... Args>
void log_line(fmt::format_string<Args...> message, Args&&... args) {
  std::fputs((fmt::format(message, std::forward<Args>(args)...) + '\n').c_str(), stderr);
}

}  // namespace abstrata

#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace abstrata {

enum ExitCode : int { exit_done = 0, exit_failed = 1, exit_bad_input = 2, exit_can_resume = 75 };

/// Something that the user can put right. The message says what was found, where, and what to do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

/// For failures that are not the input's fault.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace abstrata

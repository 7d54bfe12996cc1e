#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace abstrata {

/// Lets a file add a `T` to the program without any other file naming it. Define one at namespace
/// scope, in an OBJECT library, since an archive would drop the file:
///
///     const Registered<Command> rate(rate_command);
template <class T>
class Registered {
 public:
  /// Only links to the one before, so that nothing can fail before `main`.
  explicit Registered(T (*make)()) noexcept : make_(make), earlier_(std::exchange(latest_, this)) {}

  /// Ordered by `key`, since the linker's order is arbitrary.
  static std::vector<T> all(auto key) {
    std::vector<T> made;
    for (const Registered* next = latest_; next != nullptr; next = next->earlier_) {
      made.push_back(next->make_());
    }
    std::ranges::sort(made, {}, key);
    return made;
  }

 private:
  static inline const Registered* latest_ = nullptr;  // NOLINT(readability-identifier-naming)
  T (*make_)();
  const Registered* earlier_;
};

}  // namespace abstrata

#pragma once

#include <functional>
#include <span>
#include <string>

namespace abstrata {

/// Passes each piece of the body at `address` to `take`, with the total size if that is known, else
/// 0. Returns what went wrong, or "" if the whole body came.
std::string download(const std::string& address,
                     const std::function<void(std::span<const char> piece, size_t total)>& take);

}  // namespace abstrata

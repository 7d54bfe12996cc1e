#pragma once

#include <cstdint>
#include <span>

#include "core/random.h"

namespace abstrata {

/// Sets `ones` of the first `size` bits and clears the rest, all choices being equally likely.
void place_ones_at_random(std::span<uint64_t> words, size_t size, size_t ones, Random& random);

}  // namespace abstrata

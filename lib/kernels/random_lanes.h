#pragma once

#include <array>
#include <cstdint>

#include "core/random.h"

namespace abstrata {

/// Eight xoroshiro128++ generators side by side. A step gives 64 bytes, the same on every
/// instruction set. Kernels draw from it through random_lanes-inl.h.
struct alignas(64) RandomLanes {
  static constexpr size_t lanes = 8;

  RandomLanes() = default;
  explicit RandomLanes(RandomKey key) {
    Random random(key);
    for (uint64_t& word : first) word = random.bits();
    for (uint64_t& word : second) word = random.bits();
  }

  std::array<uint64_t, lanes> first{};
  std::array<uint64_t, lanes> second{};
};

}  // namespace abstrata

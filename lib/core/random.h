#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/digest.h"

namespace abstrata {

/// Names a random stream. Derive one for each use, `key.with("shuffle").with(epoch)`, so that no
/// draw depends on threads, ranks or the order of work.
using RandomKey = Digest;

/// xoshiro256++ with its own distributions: those of <random> differ between standard libraries.
class Random {
 public:
  explicit Random(RandomKey key);

  uint64_t bits() {
    const uint64_t result = std::rotl(state_[0] + state_[3], 23) + state_[0];
    const uint64_t shifted = state_[1] << 17;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = std::rotl(state_[3], 45);
    return result;
  }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  bool bernoulli(double probability) { return uniform() < probability; }

  /// Uniform on 0 to `count` - 1, with a bias below count / 2^64.
  size_t below(size_t count) {
    return static_cast<size_t>((static_cast<__uint128_t>(bits()) * count) >> 64);
  }

  /// Normal, with mean 0 and variance 1.
  double normal();

  template <class T>
  void shuffle(std::span<T> values) {
    for (size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }

  /// 0 to `count` - 1 in random order.
  std::vector<size_t> permutation(size_t count);

  /// `size` different numbers below `count`, in rising order.
  std::vector<size_t> subset(size_t count, size_t size);

 private:
  std::array<uint64_t, 4> state_{};
  double spare_normal_ = 0;
  uint64_t has_spare_ = 0;  // A whole word, so that checkpoints hold no padding.
};

}  // namespace abstrata

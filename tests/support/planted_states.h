#pragma once

#include <algorithm>
#include <cmath>

#include "analysis/hfm/model.h"
#include "support/inputs.h"

namespace abstrata {

/// Fair coins, except that each fifth unit is the parity of the four before it.
inline BitMatrix parity_block_states(size_t rows, size_t columns, uint64_t seed) {
  BitMatrix bits = random_bits(rows, columns, 0.5, seed);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t last = 4; last < columns; last += 5) {
      bits.set(row, last,
               (bits(row, last - 1) != bits(row, last - 2)) !=
                   (bits(row, last - 3) != bits(row, last - 4)));
    }
  }
  return bits;
}

/// Rows drawn from `model`, with the units then permuted and flipped at random.
inline BitMatrix disguised_hfm_states(const Hfm& model, size_t rows, uint64_t seed) {
  // From the definition, so that no fault of the library's own sums is planted too.
  std::vector<double> cumulative(model.n + 1, 1);
  for (size_t level = 1; level <= model.n; ++level) {
    const auto energy = static_cast<double>(std::max(level, model.k) - model.k);
    cumulative[level] = cumulative[level - 1] +
                        std::exp(static_cast<double>(level - 1) * std::log(2.) - model.g * energy);
  }
  Random random(test_key(seed));
  const std::vector<size_t> units = random.permutation(model.n);
  const BitMatrix flips = random_bits(1, model.n, 0.5, seed + 1);
  BitMatrix bits(rows, model.n);
  for (size_t row = 0; row < rows; ++row) {
    const auto level = static_cast<size_t>(
        std::ranges::upper_bound(cumulative, random.uniform() * cumulative.back()) -
        cumulative.begin());
    for (size_t i = 0; i < model.n; ++i) {
      const bool present = i + 1 == level || (i + 1 < level && random.bernoulli(0.5));
      bits.set(row, units[i], present != flips(0, i));
    }
  }
  return bits;
}

/// Copies of a few random patterns, with each bit flipped with probability `noise`.
inline BitMatrix clustered_states(size_t rows, size_t columns, size_t clusters, double noise,
                                  uint64_t seed) {
  const BitMatrix patterns = random_bits(clusters, columns, 0.5, seed + 1000);
  BitMatrix bits = random_bits(rows, columns, noise, seed);
  Random random(test_key(seed).with("clusters"));
  for (size_t row = 0; row < rows; ++row) {
    std::ranges::transform(bits.row(row), patterns.row(random.below(clusters)),
                           bits.row(row).begin(), std::bit_xor{});
  }
  return bits;
}

}  // namespace abstrata

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/bit_matrix.h"
#include "core/random.h"

namespace abstrata {

/// Statistics that a pairwise fit does not aim at.
struct BeyondPairs {
  std::vector<double> triplets;  ///< The mean of (s_i - m_i)(s_j - m_j)(s_k - m_k), for 0/1 bits.
  std::vector<double> active;    ///< The share of rows with 0, 1, ..., n units on.
};

struct BeyondPairsDistance {
  double triplets = 0;  ///< The RMS difference.
  double active = 0;    ///< The total variation distance.
};

struct BeyondPairsComparison {
  Matrix<int64_t> triplet_units;  ///< Every triplet or, of too many, a random choice.
  BeyondPairs of_data;
  BeyondPairs of_model;
  double triplet_rms = 0;  ///< In the data.
  BeyondPairsDistance error;
  BeyondPairsDistance noise;  ///< What `error` would be if the model had produced the data.
};

constexpr size_t ising_triplet_count(size_t units) {
  return std::min<size_t>(units * (units - 1) * (units - 2) / 6, 2500);
}

double total_variation(std::span<const double> left, std::span<const double> right);

/// `drawn` has two or more rows from a model, the even ones independent of the odd ones.
BeyondPairsComparison compare_beyond_pairs(const BitMatrix& data, const BitMatrix& drawn,
                                           bool recording, RandomKey key);

}  // namespace abstrata

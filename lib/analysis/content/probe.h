#pragma once

#include <span>
#include <vector>

#include "core/bit_matrix.h"
#include "core/checkpoint.h"
#include "core/random.h"

namespace abstrata {

/// Multinomial logistic regression on bits.
struct LinearProbe {
  /// The unnormalised log-probability of each class.
  std::vector<float> scores(std::span<const uint64_t> row) const;
  void serialise(auto& archive) { archive(weights, biases); }

  Matrix<float> weights;  ///< Units x classes.
  std::vector<float> biases;
};

/// Fits the `classes` (from 0, below `class_count`) of the chosen `rows`, with a standard normal
/// prior on each weight.
LinearProbe fit_probe(const BitMatrix& states, std::span<const size_t> classes, size_t class_count,
                      std::span<const size_t> rows, RandomKey key, Checkpoint& checkpoint);

/// Turns scores, times `sharpness`, into probabilities.
void to_probabilities(std::span<float> scores, float sharpness = 1);

}  // namespace abstrata

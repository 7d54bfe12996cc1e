#pragma once

#include <span>

#include "analysis/spectrum/scaling.h"
#include "core/checkpoint.h"
#include "core/random.h"

namespace abstrata {

/// How each column is rearranged, on its own, to remove what it shares with the others.
enum class Rearrangement {
  shuffle,
  circular_shift,  ///< Keeps each column's own course in time.
};

Samples rearranged(const Samples& samples, Rearrangement rearrangement, RandomKey key);

/// The top eigenvalue of the scores' products in each of `count` rearrangements.
std::vector<double> null_top_eigenvalues(const Samples& samples, const Scaling& scaling,
                                         Rearrangement rearrangement, size_t count, RandomKey key,
                                         Checkpoint& checkpoint);

/// Fewer draws cannot give a test at 5%.
constexpr size_t least_null_draws = 19;

/// The value that one more draw exceeds with a probability of at most 5%, and exactly that if their
/// number is 19, 39, 59 and so on.
double null_threshold(std::vector<double> draws);

}  // namespace abstrata

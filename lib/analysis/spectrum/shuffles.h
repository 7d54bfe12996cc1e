#pragma once

#include <vector>

#include "analysis/scores/rearrangement.h"

namespace abstrata {

/// The top eigenvalue of the scores' products in each of `count` rearrangements. Scores are
/// multiplied in single precision, whose 6 digits are far more than the draws have in common.
std::vector<double> null_top_eigenvalues(const Samples& samples, const Scaling& scaling,
                                         Rearrangement rearrangement, size_t count, RandomKey key,
                                         Checkpoint& checkpoint);

/// How many of those draws share their products, for real values in no more columns than rows.
size_t draws_of_one_shuffle(size_t rows, size_t columns);

/// In more columns than rows, `turned_draws` of them share the products of `turned_groups` groups.
constexpr bool turns_groups_of_columns(size_t rows, size_t columns) {
  return rows >= 256 && columns > rows;
}
constexpr size_t turned_draws = 10;
constexpr size_t turned_groups = 8;

/// Fewer draws cannot give a test at 5%.
constexpr size_t least_null_draws = 19;

/// The value that one more draw exceeds with a probability of at most 5%, and exactly that if their
/// number is 19, 39, 59 and so on.
double null_threshold(std::vector<double> draws);

}  // namespace abstrata

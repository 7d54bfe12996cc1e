#pragma once

#include <vector>

#include "core/bit_matrix.h"
#include "core/checkpoint.h"
#include "core/random.h"

namespace abstrata {

/// Time and memory grow as the square of the width.
constexpr size_t most_autoregressive_units = 4096;

struct AutoregressiveScores {
  std::vector<double> costs;  ///< -log2 of the probability of each scored row.
  double penalty = 0;         ///< As chosen: see `NadePlan`.

  bool operator==(const AutoregressiveScores&) const = default;
};

/// Fits a mixture of autoregressive networks to one or more rows, and scores other rows. It chooses
/// its size from the shape of `fitted`, and its penalty and when to stop from a part of it: one
/// stretch, if the rows are a `recording`.
AutoregressiveScores score_autoregressive(const BitMatrix& fitted, const BitMatrix& scored,
                                          bool recording, RandomKey key, Checkpoint& checkpoint);

/// What that takes, in nominal seconds of one core and in bytes.
double autoregressive_seconds(size_t rows, size_t units);
double autoregressive_bytes(size_t rows, size_t units);

}  // namespace abstrata

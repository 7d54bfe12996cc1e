#pragma once

#include <vector>

#include "core/bit_matrix.h"
#include "core/checkpoint.h"
#include "core/random.h"
#include "statistics/estimate.h"

namespace abstrata {

constexpr size_t least_dimension_rows = 100;

/// The binary intrinsic dimension: the Hamming distances r between rows are fitted with
/// P(r) proportional to 2^-d binomial(d, r), where d = `dimension` + `slope` r.
struct BinaryDimension {
  Estimate dimension;
  Estimate slope;
  double misfit = NAN;  ///< The KL divergence of the distances from the fit, in bits.

  /// Whether the model describes the distances, so that `dimension` means something. A slope at
  /// its limit of 2 says that they are more spread than the model can be.
  bool identified() const { return misfit < 0.01 && slope.value < 1.95 && dimension.value > 0; }
};

/// Fits the nearer half of the pairs within each of ten disjoint blocks of up to 1,000 rows.
BinaryDimension binary_dimension(const BitMatrix& states, bool recording, RandomKey key,
                                 Checkpoint& checkpoint);

}  // namespace abstrata

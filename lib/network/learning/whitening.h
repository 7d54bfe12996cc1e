#pragma once

#include <cmath>
#include <vector>

#include "core/matrix.h"
#include "core/random.h"

namespace abstrata {

/// The map x -> P (x - mean), where P scales down the few leading principal components of one side
/// of an RBM, so that none has more than the variance `level`.
struct Whitening {
  Whitening() = default;
  /// The identity, with random directions for `fit` to start from.
  Whitening(size_t columns, size_t rank, RandomKey key);

  /// Takes the mean of `rows`, and turns the directions towards their leading components by so many
  /// steps of orthogonal iteration. `level` becomes the least of their variances, or `least_level`.
  void fit(Matrix<float> rows, size_t iterations, float least_level);

  /// Subtracts the mean from each row.
  void centre(Matrix<float>& rows) const;

  /// Multiplies each row by P.
  Matrix<float> scaled(Matrix<float> rows) const;

  /// The standard deviation along direction `k`, or that of `level` if more.
  double deviation(size_t k) const { return std::sqrt(level / (1 - cuts[k])); }

  void serialise(auto& archive) { archive(mean, directions, cuts, level, variance); }

  std::vector<float> mean;
  Matrix<float> directions;  ///< Orthonormal rows.
  std::vector<float> cuts;   ///< P = 1 - the sum of cut x direction x direction^T.
  float level = 1;
  float variance = 0;  ///< The total that is left.
};

}  // namespace abstrata

#pragma once

#include <vector>

#include "analysis/ising/fitting/target.h"

namespace abstrata {

/// Turns a gradient into a step close to Newton's. Correlated units make the likelihood far steeper
/// in some directions than in others. With C their correlation matrix, mean-field theory says that
/// couplings answer a change dC by C^-1 dC C^-1, which costs two matrix products.
class IsingPreconditioner {
 public:
  /// `least_variance` is added to that of every moment, so that one rare event in a sample of the
  /// model cannot cause a long step.
  IsingPreconditioner(const IsingTarget& target, double least_variance);

  /// Linear, symmetric and positive definite under `dot`.
  ByFeature step(const ByFeature& gradient) const;

 private:
  Matrix<double> step_of_pairs(const Matrix<double>& gradient) const;

  Matrix<double> slopes_;  // How moment (i, j) follows the mean of i at a fixed correlation.
  Matrix<double> scales_;  // One over the root of the curvature along each term alone.
  Matrix<float> inverse_correlations_;
  std::vector<double> count_curvatures_;
  size_t least_count_;
  size_t most_count_;
};

}  // namespace abstrata

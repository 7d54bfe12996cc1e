#include "analysis/ising/fitting/preconditioner.h"

#include <algorithm>

#include "kernels/floats/matrix_product.h"

namespace abstrata {
namespace {

/// The inverse of a symmetric matrix with eigenvalues from `least` to `most`, to about 1%, by
/// Newton's iteration X <- X (2 - A X).
Matrix<float> rough_inverse(const Matrix<float>& matrix, double least, double most) {
  Matrix<float> inverse(matrix.rows, matrix.rows);
  for (size_t i = 0; i < matrix.rows; ++i) inverse(i, i) = static_cast<float>(1 / most);
  for (double error = 1 - least / most; error > 0.01; error *= error) {
    const Matrix<float> squared = product(inverse, product(matrix, inverse));
    for (size_t i = 0; i < matrix.rows; ++i) {
      for (size_t j = 0; j <= i; ++j) {
        inverse(i, j) = inverse(j, i) = 2 * inverse(i, j) - (squared(i, j) + squared(j, i)) / 2;
      }
    }
  }
  return inverse;
}

/// The curvature of the likelihood along the coupling of two units on their own, with their means
/// held: one over the sum of one over the frequencies of their four joint values.
double pair_curvature(double first, double second, double both) {
  double sum = 0;
  for (const double frequency : {both, first - both, second - both, 1 - first - second + both}) {
    sum += 1 / std::max(frequency, 1e-30);
  }
  return 1 / sum;
}

}  // namespace

IsingPreconditioner::IsingPreconditioner(const IsingTarget& target, double least_variance)
    : slopes_(target.moments.pairs.rows, target.moments.pairs.rows),
      scales_(slopes_),
      count_curvatures_(target.moments.counts),
      least_count_(target.least_count),
      most_count_(target.most_count) {
  for (double& curvature : count_curvatures_)
    curvature += 10 / target.rows + target.stiffness + least_variance;
  // Real layers are clustered, and far less steep along their leading components than mean-field
  // theory has it. Halving the correlations suits them, and keeps duplicated columns finite.
  constexpr double trust = 0.5;
  const std::vector<double>& means = target.means;
  Matrix<float> correlations(means.size(), means.size());
  double largest_row_sum = 1;
  for (size_t i = 0; i < means.size(); ++i) {
    const double variance = means[i] * (1 - means[i]);
    scales_(i, i) = 1 / std::sqrt(variance + least_variance);
    correlations(i, i) = 1;
    double row_sum = 1;
    for (size_t j = 0; j < means.size(); ++j) {
      if (j == i) continue;
      const double covariance = target.moments.pairs(i, j) - means[i] * means[j];
      const double variances = variance * (means[j] * (1 - means[j]));
      const double curvature =
          std::max(variances, pair_curvature(means[i], means[j], target.moments.pairs(i, j)));
      scales_(i, j) = 1 / std::sqrt(curvature + target.stiffness + least_variance);
      slopes_(i, j) = means[j] + covariance * (0.5 - means[i]) / variance;
      correlations(i, j) = static_cast<float>(trust * covariance / std::sqrt(variances));
      row_sum += std::abs(correlations(i, j));
    }
    largest_row_sum = std::max(largest_row_sum, row_sum);
  }
  inverse_correlations_ = rough_inverse(correlations, 1 - trust, largest_row_sum);
}

ByFeature IsingPreconditioner::step(const ByFeature& gradient) const {
  ByFeature result{step_of_pairs(gradient.pairs)};
  for (size_t count = 0; count < gradient.counts.size(); ++count) {
    const size_t feature = std::clamp(count, least_count_, most_count_);
    result.counts.push_back(gradient.counts[feature] / count_curvatures_[feature]);
  }
  return result;
}

Matrix<double> IsingPreconditioner::step_of_pairs(const Matrix<double>& gradient) const {
  const size_t units = gradient.rows;
  std::vector<double> of_means(units);
  for (size_t i = 0; i < units; ++i) of_means[i] = gradient(i, i);
  Matrix<float> of_pairs(units, units);
  for (size_t i = 0; i < units; ++i) {
    for (size_t j = 0; j < i; ++j) {
      const double by_means = slopes_(i, j) * of_means[i] + slopes_(j, i) * of_means[j];
      of_pairs(i, j) = of_pairs(j, i) =
          static_cast<float>((gradient(i, j) - by_means) * scales_(i, j));
    }
  }
  for (size_t i = 0; i < units; ++i) of_means[i] *= scales_(i, i);
  of_pairs = product(inverse_correlations_, product(of_pairs, inverse_correlations_));

  Matrix<double> result(units, units);
  for (size_t i = 0; i < units; ++i) {
    for (size_t j = 0; j < i; ++j) result(i, j) = result(j, i) = of_pairs(i, j) * scales_(i, j);
  }
  for (size_t i = 0; i < units; ++i) {
    double field = 0;
    double from_couplings = 0;
    for (size_t j = 0; j < units; ++j) {
      field += inverse_correlations_(i, j) * of_means[j];
      from_couplings += result(i, j) * slopes_(i, j);
    }
    result(i, i) = field * scales_(i, i) - from_couplings;
  }
  return result;
}

}  // namespace abstrata

#include "analysis/ising/fitting/collective.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "core/random.h"
#include "kernels/floats/dense.h"
#include "kernels/floats/matrix_product.h"
#include "statistics/importance.h"

namespace abstrata {
namespace {

constexpr size_t collective_components = 12;

/// Gram and Schmidt's method, on the columns from 1 on.
void orthonormalise_components(Matrix<double>& vectors) {
  for (size_t a = 1; a < vectors.columns; ++a) {
    for (size_t b = 1; b <= a; ++b) {
      double overlap = 0;
      for (size_t i = 0; i < vectors.rows; ++i) overlap += vectors(i, a) * vectors(i, b);
      for (size_t i = 0; i < vectors.rows; ++i) {
        vectors(i, a) =
            b < a ? vectors(i, a) - overlap * vectors(i, b) : vectors(i, a) / std::sqrt(overlap);
      }
    }
  }
}

/// The count, and then the components by subspace iteration: roughly right ones serve as well.
Matrix<double> collective_directions(const IsingTarget& target) {
  const size_t units = target.means.size();
  Matrix<double> covariances = target.moments.pairs;
  for (size_t i = 0; i < units; ++i) {
    for (size_t j = 0; j < units; ++j) covariances(i, j) -= target.means[i] * target.means[j];
    covariances(i, i) += 1 / target.rows;  // Few rows leave it singular.
  }
  Matrix<double> directions(units, 1 + std::min(collective_components, units));
  Random random(RandomKey{});
  for (double& value : directions.values) value = random.normal();
  for (size_t pass = 0; pass < 30; ++pass) {
    directions = product(covariances, directions);
    orthonormalise_components(directions);
    for (size_t i = 0; i < units; ++i) directions(i, 0) = 1 / std::sqrt(units);
  }
  return directions;
}

/// The means and covariances of the columns of `values`, with the rows weighed by exp(row . tilt).
struct TiltedRows {
  TiltedRows(const Matrix<double>& values, const Eigen::VectorXd& tilt)
      : means(Eigen::VectorXd::Zero(tilt.size())), covariances(tilt.size(), tilt.size()) {
    std::vector<double> log_weights(values.rows);
    for (size_t row = 0; row < values.rows; ++row) {
      log_weights[row] = std::inner_product(tilt.begin(), tilt.end(), values.row(row).begin(), 0.0);
    }
    const double log_total = log_sum_exp(log_weights);
    Matrix<double> weighted(values.columns, values.rows);
    double squares = 0;
    for (size_t row = 0; row < values.rows; ++row) {
      const double weight = std::exp(log_weights[row] - log_total);
      squares += weight * weight;
      for (int a = 0; a < tilt.size(); ++a) means[a] += weighted(a, row) = weight * values(row, a);
    }
    effective_share = 1 / (squares * static_cast<double>(values.rows));
    const Matrix<double> products = product(weighted, values);
    for (int a = 0; a < tilt.size(); ++a) {
      for (int b = 0; b < tilt.size(); ++b)
        covariances(a, b) = products(a, b) - means[a] * means[b];
    }
  }

  Eigen::VectorXd means;
  Eigen::MatrixXd covariances;
  double effective_share = 1;  ///< Of the rows.
};

/// The tilt that moves the means of `values` by `shifts`, by Newton's method. It stops short where
/// few rows would carry the weight.
Eigen::VectorXd tilt_for(const Matrix<double>& values, std::span<const Estimate> shifts,
                         double least_curvature) {
  const auto size = static_cast<int>(values.columns);
  Eigen::VectorXd tilt = Eigen::VectorXd::Zero(size);
  TiltedRows tilted(values, tilt);
  Eigen::VectorXd wanted = tilted.means;
  Eigen::VectorXd ridge(size);
  for (int a = 0; a < size; ++a) {
    const auto [shift, error] = shifts[a];
    wanted[a] += shift;
    // A shift counts by the share of it that is not noise. Even without any, the count is nearly a
    // sum of components, and rounding must not decide between them.
    const double noise = error * error;
    const double doubt = noise > 0 ? noise / std::max(shift * shift - noise, noise) : 0;
    ridge[a] = (0.01 + doubt) * tilted.covariances(a, a) + least_curvature;
  }
  for (size_t pass = 0; pass < 12; ++pass) {
    const Eigen::VectorXd slope = wanted - tilted.means - ridge.cwiseProduct(tilt);
    tilted.covariances.diagonal() += ridge;
    const Eigen::VectorXd step = tilted.covariances.ldlt().solve(slope);
    const double spread = std::sqrt(step.dot(slope));  // Of the change in the log weights.
    if (!std::isgreater(spread, 1e-3)) break;
    const Eigen::VectorXd next = tilt + std::min(1.0, 0.3 / spread) * step;
    tilted = TiltedRows(values, next);
    if (tilted.effective_share < 0.05) break;
    tilt = next;
  }
  return tilt;
}

}  // namespace

CollectiveModes::CollectiveModes(const IsingTarget& target, const BitMatrix& data)
    : directions_(collective_directions(target)),
      centres_(directions_.columns),
      least_curvature_(1 / target.rows + 2 * target.stiffness) {
  for (size_t i = 0; i < directions_.rows; ++i) {
    for (size_t a = 0; a < centres_.size(); ++a) centres_[a] += directions_(i, a) * target.means[i];
  }
  std::vector<double> values(statistics());
  std::vector<double> means(values.size());
  std::vector<double> squares(values.size());
  for (size_t row = 0; row < data.rows(); ++row) {
    measure(data.row(row), values);
    for (size_t i = 0; i < values.size(); ++i) {
      means[i] += values[i];
      squares[i] += values[i] * values[i];
    }
  }
  for (size_t i = 0; i < values.size(); ++i) {
    // As with frequencies, a statistic that never varies is taken to do so once.
    const double deviations = std::max(squares[i] - means[i] * means[i] / target.rows, 1.0);
    standard_errors_.push_back(std::sqrt(deviations) / target.rows);
  }
  for (const double share : target.moments.counts) {
    standard_errors_.push_back(std::sqrt(target.variance_of(share)));
  }
}

void CollectiveModes::measure(std::span<const uint64_t> row, std::span<double> values) const {
  const size_t count = centres_.size();
  for (size_t a = 0; a < count; ++a) values[a] = -centres_[a];
  for_each_set_bit(row, [&](size_t i) {
    for (size_t a = 0; a < count; ++a) values[a] += directions_(i, a);
  });
  for (size_t a = 0, next = count; a < count; ++a) {
    for (size_t b = 0; b <= a; ++b) values[next++] = values[a] * values[b];
  }
}

std::vector<double> CollectiveModes::misses(const ByFeature& differences) const {
  const size_t count = centres_.size();
  const Matrix<double> products =
      product(flipped(directions_), product(differences.pairs, directions_));
  std::vector<double> result(count);
  for (size_t i = 0; i < directions_.rows; ++i) {
    for (size_t a = 0; a < count; ++a) result[a] += directions_(i, a) * differences.pairs(i, i);
  }
  for (size_t a = 0; a < count; ++a) {
    for (size_t b = 0; b <= a; ++b) {
      result.push_back(products(a, b) - centres_[a] * result[b] - centres_[b] * result[a]);
    }
  }
  result.insert(result.end(), differences.counts.begin(), differences.counts.end());
  return result;
}

IsingModel CollectiveModes::steered(IsingModel model, const BitMatrix& drawn,
                                    std::span<const Estimate> misses) const {
  Matrix<double> values(std::min<size_t>(drawn.rows(), 32768), statistics());
  for (size_t row = 0; row < values.rows; ++row) measure(drawn.row(row), values.row(row));
  const Eigen::VectorXd solved = tilt_for(values, misses, least_curvature_);
  const std::span<const double> tilt(solved.data(), statistics());

  // With m the uncentred positions, the exponent gains linear . m + m^T form m.
  const size_t count = centres_.size();
  std::vector<double> linear(tilt.begin(), tilt.begin() + std::ssize(centres_));
  Matrix<double> form(count, count);
  for (size_t a = 0, next = count; a < count; ++a) {
    for (size_t b = 0; b <= a; ++b, ++next) {
      form(a, b) += tilt[next] / 2;
      form(b, a) += tilt[next] / 2;
      linear[a] -= tilt[next] * centres_[b];
      linear[b] -= tilt[next] * centres_[a];
    }
  }
  const Matrix<double> change = product(directions_, product(form, flipped(directions_)));
  Matrix<double>& terms = model.terms.pairs;
  for (size_t i = 0; i < terms.rows; ++i) {
    terms(i, i) += change(i, i) + dot_product(linear, directions_.row(i));
    for (size_t j = 0; j < i; ++j) terms(j, i) = terms(i, j) += 2 * change(i, j);
  }
  return model;
}

}  // namespace abstrata

#include "analysis/ising/fitting/collective.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "core/random.h"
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
Eigen::VectorXd tilt_for(const Matrix<double>& values, std::span<const double> shifts,
                         double least_curvature) {
  const auto size = static_cast<int>(values.columns);
  Eigen::VectorXd tilt = Eigen::VectorXd::Zero(size);
  TiltedRows tilted(values, tilt);
  const Eigen::VectorXd wanted =
      tilted.means + Eigen::Map<const Eigen::VectorXd>(shifts.data(), size);
  // The count is nearly a sum of components, and noise must not decide between them.
  const Eigen::VectorXd ridge = 0.01 * tilted.covariances.diagonal().array() + least_curvature;
  for (size_t pass = 0; pass < 12; ++pass) {
    const Eigen::VectorXd slope = wanted - tilted.means - ridge.cwiseProduct(tilt);
    tilted.covariances.diagonal() += ridge;
    const Eigen::VectorXd step = tilted.covariances.ldlt().solve(slope);
    const double spread = std::sqrt(step.dot(slope));  // Of the change in the log weights.
    if (!std::isgreater(spread, 1e-4)) break;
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
  std::vector<double> values(2 * centres_.size());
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
  for (size_t a = 0; a < centres_.size(); ++a) values[2 * a] = -centres_[a];
  for_each_set_bit(row, [&](size_t i) {
    for (size_t a = 0; a < centres_.size(); ++a) values[2 * a] += directions_(i, a);
  });
  for (size_t a = 0; a < centres_.size(); ++a) values[2 * a + 1] = values[2 * a] * values[2 * a];
}

std::vector<double> CollectiveModes::misses(const ByFeature& differences) const {
  const Matrix<double> applied = product(differences.pairs, directions_);
  std::vector<double> result(2 * centres_.size());
  for (size_t i = 0; i < directions_.rows; ++i) {
    for (size_t a = 0; a < centres_.size(); ++a) {
      const double of_mean = differences.pairs(i, i);
      result[2 * a] += directions_(i, a) * of_mean;
      result[2 * a + 1] += directions_(i, a) * (applied(i, a) - 2 * centres_[a] * of_mean);
    }
  }
  result.insert(result.end(), differences.counts.begin(), differences.counts.end());
  return result;
}

IsingModel CollectiveModes::steered(IsingModel model, const BitMatrix& drawn,
                                    std::span<const double> misses) const {
  Matrix<double> values(std::min<size_t>(drawn.rows(), 32768), 2 * centres_.size());
  for (size_t row = 0; row < values.rows; ++row) measure(drawn.row(row), values.row(row));
  const Eigen::VectorXd tilt = tilt_for(values, misses, least_curvature_);
  Matrix<double>& terms = model.terms.pairs;
  for (int a = 0; a < tilt.size() / 2; ++a) {
    const double of_square = tilt[Eigen::Index{2} * a + 1];
    const double of_mean = tilt[Eigen::Index{2} * a] - 2 * centres_[a] * of_square;
    for (size_t i = 0; i < terms.rows; ++i) {
      const double own = directions_(i, a);
      terms(i, i) += own * (of_mean + of_square * own);
      for (size_t j = 0; j < i; ++j)
        terms(j, i) = terms(i, j) += 2 * of_square * own * directions_(j, a);
    }
  }
  return model;
}

}  // namespace abstrata

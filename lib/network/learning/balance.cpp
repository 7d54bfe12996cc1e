#include "network/learning/balance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace abstrata {
namespace {

/// Each state's components along the directions, from the data's mean, in standard deviations.
Matrix<double> standard_components(const BitMatrix& states, const Whitening& side,
                                   const std::vector<float>& means) {
  Matrix<double> components(states.rows(), side.cuts.size());
  for (size_t k = 0; k < side.cuts.size(); ++k) {
    const std::span<const float> direction = side.directions.row(k);
    const double origin = std::inner_product(means.begin(), means.end(), direction.begin(), 0.0);
    for (size_t row = 0; row < states.rows(); ++row) {
      double sum = -origin;
      for_each_set_bit(states.row(row), [&](size_t i) { sum += direction[i]; });
      components(row, k) = sum / side.deviation(k);
    }
  }
  return components;
}

/// With the weights multiplied by exp(tilt . components): sets `means`, and returns their total.
double tilted_means(const Matrix<double>& components, const std::vector<double>& weights,
                    const std::vector<double>& tilt, std::vector<double>& means) {
  means.assign(tilt.size(), 0);
  double total = 0;
  for (size_t row = 0; row < components.rows; ++row) {
    const double weight = weights[row] * std::exp(std::inner_product(tilt.begin(), tilt.end(),
                                                                     &components(row, 0), 0.0));
    total += weight;
    for (size_t k = 0; k < tilt.size(); ++k) means[k] += weight * components(row, k);
  }
  for (double& mean : means) mean /= total;
  return total;
}

}  // namespace

NormalisedRbm balanced(const Population& population, const Whitening& visible,
                       const std::vector<float>& data_means) {
  // Beyond this length the states would say little about the tilted model.
  constexpr double longest_tilt = 1.5;
  const Matrix<double> components = standard_components(population.states(), visible, data_means);
  std::vector<double> tilt(components.columns);
  std::vector<double> means;
  for (size_t iteration = 0; iteration < 12; ++iteration) {
    tilted_means(components, population.weights(), tilt, means);
    for (size_t k = 0; k < tilt.size(); ++k) tilt[k] -= 0.5 * means[k];
    const double length =
        std::sqrt(std::inner_product(tilt.begin(), tilt.end(), tilt.begin(), 0.0));
    for (double& value : tilt) value *= longest_tilt / std::max(length, longest_tilt);
  }
  NormalisedRbm result{population.rbm(), population.log_z()};
  result.log_z += std::log(tilted_means(components, population.weights(), tilt, means));
  for (size_t k = 0; k < tilt.size(); ++k) {
    for (size_t i = 0; i < data_means.size(); ++i) {
      const double change = tilt[k] / visible.deviation(k) * visible.directions(k, i);
      result.rbm.visible_bias[i] += static_cast<float>(change);
      result.log_z += change * data_means[i];
    }
  }
  return result;
}

}  // namespace abstrata

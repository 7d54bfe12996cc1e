#include "report/statistics.h"

#include <boost/math/distributions/students_t.hpp>

namespace abstrata {
namespace {

/// Summed from the first value, so that equal values have exactly that mean.
double mean_of_values(std::span<const double> values) {
  const double origin = std::isfinite(values.front()) ? values.front() : 0;
  double sum = 0;
  for (const double value : values) sum += value - origin;
  return origin + sum / static_cast<double>(values.size());
}

double sum_of_products(std::span<const double> x, std::span<const double> y) {
  const double x_mean = mean_of_values(x);
  const double y_mean = mean_of_values(y);
  double sum = 0;
  for (size_t i = 0; i < x.size(); ++i) sum += (x[i] - x_mean) * (y[i] - y_mean);
  return sum;
}

}  // namespace

double Estimate::margin() const {
  if (count < 2) return NAN;
  return error * quantile(boost::math::students_t(static_cast<double>(count - 1)), 0.975);
}

Estimate estimate_mean(std::span<const double> values) {
  if (values.empty()) return {};
  const auto count = static_cast<double>(values.size());
  return {
      .mean = mean_of_values(values),
      .error = count < 2 ? NAN : std::sqrt(sum_of_products(values, values) / (count - 1) / count),
      .count = values.size()};
}

double least_squares_slope(std::span<const double> x, std::span<const double> y) {
  return sum_of_products(x, y) / sum_of_products(x, x);
}

}  // namespace abstrata

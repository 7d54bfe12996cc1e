#include "statistics/autocorrelation.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace abstrata {
namespace {

/// Sums of the deviations from `mean` over stretches of nearly equal length. Few stretches bound
/// the cost, and let a weak but slow correlation stand out from the noise.
std::vector<double> deviations_by_stretch(std::span<const double> series, double mean) {
  std::vector<double> sums(std::min<size_t>(series.size(), 1024));
  for (size_t stretch = 0; stretch < sums.size(); ++stretch) {
    const size_t end = (stretch + 1) * series.size() / sums.size();
    for (size_t i = stretch * series.size() / sums.size(); i < end; ++i) {
      sums[stretch] += series[i] - mean;
    }
  }
  return sums;
}

/// The variance of the sum of a series, from its `deviations` from their mean. Neighbouring lags
/// are added in pairs for as long as those are positive: Geyer's initial monotone sequence.
double variance_of_sum(std::span<const double> deviations) {
  const auto at_lag = [&](size_t lag) {
    const std::span<const double> later = deviations.subspan(lag);
    return std::inner_product(later.begin(), later.end(), deviations.begin(), 0.0);
  };
  double variance = -at_lag(0);
  double pair = INFINITY;
  size_t lag = 0;
  for (; lag + 1 < deviations.size(); lag += 2) {
    pair = std::min(pair, at_lag(lag) + at_lag(lag + 1));
    if (pair <= 0) break;
    variance += 2 * pair;
  }
  // Removing the mean has taken the same amount from each lag.
  return variance * (1 + 2 * static_cast<double>(lag) / static_cast<double>(deviations.size()));
}

}  // namespace

double autocorrelation_time(std::span<const double> series) {
  const Estimate mean = mean_with_error(series);
  if (!std::isnormal(mean.error) || std::ranges::min(series) == std::ranges::max(series)) return 1;
  const double if_independent = std::pow(mean.error * static_cast<double>(series.size()), 2);
  return std::max(variance_of_sum(deviations_by_stretch(series, mean.value)) / if_independent, 1.0);
}

Estimate mean_of_series(std::span<const double> series) {
  const Estimate mean = mean_with_error(series);
  return {mean.value, mean.error * std::sqrt(autocorrelation_time(series))};
}

Estimate mean_of_rows(std::vector<double> values, bool recording) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return recording ? mean_of_series(values) : mean_with_error(values);
}

}  // namespace abstrata

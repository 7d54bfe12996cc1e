#include "statistics/importance.h"

#include <algorithm>

namespace abstrata {

double log_sum_exp(std::span<const double> values) {
  const double largest = std::ranges::max(values);
  double sum = 0;
  for (const double value : values) sum += std::exp(value - largest);
  return largest + std::log(sum);
}

Estimate log_mean_weight(std::span<const double> log_weights) {
  const auto count = static_cast<double>(log_weights.size());
  const double log_mean = log_sum_exp(log_weights) - std::log(count);
  double squares = 0;
  for (const double value : log_weights) squares += std::pow(std::expm1(value - log_mean), 2);
  return {log_mean, std::sqrt(squares / count / (count - 1))};
}

std::vector<size_t> resample(std::span<const double> log_weights, RandomKey key) {
  const double largest = std::ranges::max(log_weights);
  std::vector<double> sums;
  sums.reserve(log_weights.size());
  double sum = 0;
  for (const double log_weight : log_weights) sums.push_back(sum += std::exp(log_weight - largest));
  const double spacing = sum / static_cast<double>(sums.size());
  const double phase = Random(key).uniform();
  std::vector<size_t> parents;
  for (size_t child = 0, parent = 0; child < sums.size(); ++child) {
    const double position = (static_cast<double>(child) + phase) * spacing;
    while (parent + 1 < sums.size() && sums[parent] <= position) ++parent;
    parents.push_back(parent);
  }
  return parents;
}

bool estimates_agree(Estimate forward, Estimate reverse) {
  // About 1 / error^2 chains carry the weight, so the error cannot pass 1 however wrong the value.
  constexpr double largest_error = 1.0 / 3;
  return std::max(forward.error, reverse.error) <= largest_error &&
         std::abs(forward.value - reverse.value) <= 3 * std::hypot(forward.error, reverse.error);
}

}  // namespace abstrata

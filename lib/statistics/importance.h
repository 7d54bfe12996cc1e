#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "statistics/estimate.h"

namespace abstrata {

/// The logarithm of the sum of the exponentials.
double log_sum_exp(std::span<const double> values);

/// The logarithm of the mean of two or more independent importance weights.
Estimate log_mean_weight(std::span<const double> log_weights);

/// The share of `count` weights that carry their mean, from its `log_mean_weight`.
inline double effective_share(Estimate log_mean, size_t count) {
  return 1 / (1 + static_cast<double>(count - 1) * log_mean.error * log_mean.error);
}

/// Systematic resampling: as many indices as there are weights, in rising order, each as often as
/// its weight says to within one.
std::vector<size_t> resample(std::span<const double> log_weights, RandomKey key);

/// Whether estimates of ln Z by annealing in each direction both rest on enough chains for their
/// errors to mean something, and lie within three standard errors of each other.
bool estimates_agree(Estimate forward, Estimate reverse);

}  // namespace abstrata

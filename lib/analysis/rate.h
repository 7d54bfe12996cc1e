#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace abstrata {

/// Laplace's posterior of a rate under a uniform prior: Beta(successes + 1, failures + 1).
struct RatePosterior {
  double mean = 0;
  double deviation = 0;
  double lower = 0;  ///< The ends of the central interval.
  double upper = 0;
  double above = 0;  ///< The probability that the rate exceeds the level, and that it does not.
  double below = 0;
  double log10_above = 0;  ///< These still tell where the probabilities are too small for a double.
  double log10_below = 0;
  std::vector<double> rates;  ///< Even steps across the posterior, and its density at each.
  std::vector<double> densities;
};

constexpr size_t rate_curve_points = 201;
constexpr int64_t most_rate_trials = 1'000'000'000'000;

/// `level` and `credibility`, the interval's probability, lie strictly between 0 and 1.
RatePosterior rate_posterior(int64_t successes, int64_t trials, double level, double credibility);

}  // namespace abstrata

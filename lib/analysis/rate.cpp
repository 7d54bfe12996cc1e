#include "analysis/rate.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <numbers>

namespace abstrata {
namespace {

/// log10 of the Beta(a, b) probability below `x`, which is `tail` unless that has underflowed.
double log10_beta_tail(double tail, long double a, long double b, long double x) {
  if (tail > 1e-300) return std::log10(tail);
  // x^a (1 - x)^b / (a B(a, b)) times a series that, so far out, falls off quickly.
  long double series = 1;
  long double term = 1;
  for (long double k = 0; term > 1e-18L * series; ++k) {
    term *= x * (a + b + k) / (a + 1 + k);
    series += term;
  }
  using boost::math::lgamma;
  const long double log_beta = lgamma(a) + lgamma(b) - lgamma(a + b);
  const long double log_tail =
      a * std::log(x) + b * std::log1p(-x) + std::log(series / a) - log_beta;
  return static_cast<double>(log_tail / std::numbers::ln10_v<long double>);
}

/// The rate below which Beta(a, b) has `probability`, by bisection, which no extreme upsets.
double beta_quantile(double a, double b, double probability) {
  double low = 0;
  double high = 1;
  while (high - low > 1e-15 * high) {
    const double middle = (low + high) / 2;
    (boost::math::ibeta(a, b, middle) < probability ? low : high) = middle;
  }
  return high;
}

}  // namespace

RatePosterior rate_posterior(int64_t successes, int64_t trials, double level, double credibility) {
  const auto a = static_cast<double>(successes + 1);
  const auto b = static_cast<double>(trials - successes + 1);
  RatePosterior posterior;
  posterior.mean = a / (a + b);
  posterior.deviation = std::sqrt(a * b / (a + b + 1)) / (a + b);
  posterior.lower = beta_quantile(a, b, (1 - credibility) / 2);
  posterior.upper = beta_quantile(a, b, (1 + credibility) / 2);
  posterior.above = boost::math::ibetac(a, b, level);
  posterior.below = boost::math::ibeta(a, b, level);
  posterior.log10_above = log10_beta_tail(posterior.above, b, a, 1.0L - level);
  posterior.log10_below = log10_beta_tail(posterior.below, a, b, level);
  const double first = std::max(0.0, posterior.mean - 6 * posterior.deviation);
  const double last = std::min(1.0, posterior.mean + 6 * posterior.deviation);
  for (size_t i = 0; i < rate_curve_points; ++i) {
    const double rate = std::lerp(first, last, static_cast<double>(i) / (rate_curve_points - 1));
    posterior.rates.push_back(rate);
    posterior.densities.push_back(boost::math::ibeta_derivative(a, b, rate));
  }
  return posterior;
}

}  // namespace abstrata

#include "analysis/rate.h"

#include <gtest/gtest.h>

#include <cmath>

namespace abstrata {
namespace {

TEST(Rate, LaplacesBirthsGiveHisTail) {
  const RatePosterior girls = rate_posterior(241945, 493472, 0.5, 0.95);
  EXPECT_NEAR(girls.above / 1.14605849e-42, 1, 1e-8);
  EXPECT_DOUBLE_EQ(girls.mean, 241946.0 / 493474);
  EXPECT_NEAR(girls.upper - girls.lower, 2 * 1.959964 * girls.deviation, 1e-8);
  EXPECT_NEAR(rate_posterior(245945, 497472, 0.5, 0.95).above / 1.24377761e-15, 1, 1e-8);
}

TEST(Rate, NoTrialsLeaveTheUniformPrior) {
  const RatePosterior prior = rate_posterior(0, 0, 0.3, 0.9);
  EXPECT_NEAR(prior.lower, 0.05, 1e-14);
  EXPECT_NEAR(prior.upper, 0.95, 1e-14);
  EXPECT_DOUBLE_EQ(prior.above, 0.7);
  for (const double density : prior.densities) EXPECT_NEAR(density, 1, 1e-14);
}

TEST(Rate, ATailTooSmallForADoubleKeepsItsLogarithm) {
  // After one success in n trials, P(rate > 1/2) = (n + 2) / 2^(n + 1).
  const double expected = std::log10(5002) - 5001 * std::log10(2);
  EXPECT_NEAR(rate_posterior(1, 5000, 0.5, 0.95).log10_above, expected, 1e-9);
  EXPECT_NEAR(rate_posterior(4999, 5000, 0.5, 0.95).log10_below, expected, 1e-9);
}

TEST(Rate, TheLargestCountsStillGiveAnInterval) {
  const RatePosterior none = rate_posterior(0, most_rate_trials, 0.5, 0.95);
  EXPECT_NEAR(none.upper * most_rate_trials, -std::log(0.025), 1e-6);
  const RatePosterior half = rate_posterior(most_rate_trials / 2, most_rate_trials, 0.5, 0.95);
  EXPECT_NEAR(half.above, 0.5, 1e-6);
  EXPECT_NEAR((half.upper - 0.5) / half.deviation, 1.959964, 1e-5);
}

}  // namespace
}  // namespace abstrata

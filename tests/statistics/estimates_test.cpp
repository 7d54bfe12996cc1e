#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "statistics/autocorrelation.h"
#include "statistics/importance.h"
#include "support/inputs.h"

namespace abstrata {
namespace {

TEST(Estimates, TheErrorOfAMeanTakesTwoValues) {
  EXPECT_EQ(mean_with_error(std::vector{1.0, 3.0}), (Estimate{2, 1}));
  EXPECT_TRUE(std::isnan(mean_with_error(std::vector{1.0}).error));
  EXPECT_TRUE(std::isnan(mean_of_series(std::vector{1.0}).error));
}

TEST(Importance, TheMeanOfLogNormalWeightsHasItsKnownValueAndError) {
  Random random(test_key(1));
  std::vector<double> log_weights(20'000);
  for (double& value : log_weights) value = 1000 + random.normal() / 2;
  const Estimate found = log_mean_weight(log_weights);
  const double error = std::sqrt(std::expm1(0.25) / 20'000);
  EXPECT_NEAR(found.value, 1000.125, 4 * error);
  EXPECT_NEAR(found.error, error, error / 20);
}

RC_GTEST_PROP(Importance, ResamplingCopiesEachChainAsItsWeightSays, (uint8_t seed)) {
  Random random(test_key(seed));
  std::vector<double> log_weights(1 + seed);
  for (double& value : log_weights) value = 2 * random.normal();
  const std::vector<size_t> parents = resample(log_weights, test_key(seed));
  const double total = log_sum_exp(log_weights);
  for (size_t i = 0; i < log_weights.size(); ++i) {
    const double due = std::exp(log_weights[i] - total) * static_cast<double>(parents.size());
    RC_ASSERT(std::abs(static_cast<double>(std::ranges::count(parents, i)) - due) < 1 + 1e-9);
  }
}

TEST(Importance, DirectionsAgreeOnlyWithinErrorsThatMeanSomething) {
  EXPECT_TRUE(estimates_agree({10, 0.1}, {10.4, 0.1}));
  EXPECT_FALSE(estimates_agree({10, 0.1}, {10.5, 0.1}));
  EXPECT_FALSE(estimates_agree({10, 0.9}, {10, 0.1}));
}

/// White noise plus `slow` times a process of variance 1 that keeps `memory` of itself at each
/// step.
std::vector<double> noise_with_memory(size_t steps, double slow, double memory, Random& random) {
  std::vector<double> series(steps);
  double state = random.normal();
  for (double& value : series) {
    state = memory * state + std::sqrt(1 - memory * memory) * random.normal();
    value = slow * state + random.normal();
  }
  return series;
}

TEST(Autocorrelation, ErrorsOfMeansAreRightWithNoFastAndWeakSlowMemory) {
  Random random(test_key(2));
  for (const auto& [slow, memory] : {std::pair{0.0, 0.0}, {3.0, 0.8}, {0.3, 0.98}}) {
    constexpr size_t trials = 300;
    double squares = 0;
    double times = 0;
    for (size_t trial = 0; trial < trials; ++trial) {
      const std::vector<double> series = noise_with_memory(5000, slow, memory, random);
      const Estimate mean = mean_of_series(series);
      squares += std::pow(mean.value / mean.error, 2) / trials;
      times += autocorrelation_time(series) / trials;
    }
    const double time = (1 + slow * slow * (1 + memory) / (1 - memory)) / (1 + slow * slow);
    EXPECT_NEAR(times / time, 1, 0.15) << memory;
    EXPECT_NEAR(squares, 1, 3.5 * std::sqrt(2.0 / trials)) << memory;
  }
}

TEST(Autocorrelation, AConstantSeriesHasNone) {
  EXPECT_EQ(autocorrelation_time(std::vector<double>(1000, 0.1)), 1);
  EXPECT_EQ(autocorrelation_time({}), 1);
}

}  // namespace
}  // namespace abstrata

#include "analysis/plasticity/change.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/plasticity/matching.h"
#include "support/inputs.h"

namespace abstrata {
namespace {

TEST(Plasticity, MeasuresAKnownTurnAndStretch) {
  const WeightChange change = weight_change(std::vector{3.0F, 4.0F}, std::vector{0.0F, 8.0F});
  EXPECT_DOUBLE_EQ(change.rms, 5 / std::sqrt(2));
  EXPECT_DOUBLE_EQ(change.relative, 1);
  EXPECT_DOUBLE_EQ(change.cosine, 0.8);
}

TEST(Plasticity, MatchingUndoesAPlantedOrderAndFlips) {
  constexpr size_t units = 70;
  const BitMatrix first = random_bits(400, units, 0.4, 1);
  Random random(test_key(2));
  UnitMatching planted{random.permutation(units)};
  BitMatrix second(first.rows(), units);
  for (size_t unit = 0; unit < units; ++unit) {
    planted.sign.push_back(random.bernoulli(0.5) ? -1 : 1);
    for (size_t row = 0; row < first.rows(); ++row) {
      second.set(row, planted.counterpart[unit],
                 first(row, unit) ^ (planted.sign[unit] < 0) ^ random.bernoulli(0.1));
    }
  }
  Checkpoint unsaved;
  const UnitMatching found = match_units(first, second, unsaved);
  EXPECT_EQ(found.counterpart, planted.counterpart);
  EXPECT_EQ(found.sign, planted.sign);

  Matrix<float> weights(2, 2);
  weights.values = {1, 2, 3, 4};
  EXPECT_THAT(matched_weights(weights, {{1, 0}, {1, -1}}, {{0, 1}, {-1, 1}}).values,
              testing::ElementsAre(-3, 4, 1, -2));
}

TEST(Plasticity, MatchingIsTheBestOfAllOrders) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const BitMatrix first = random_bits(40, 5, 0.5, 2 * seed);
    const BitMatrix second = random_bits(40, 5, 0.5, 2 * seed + 1);
    const auto sum_for = [&](const std::vector<size_t>& order) {
      double sum = 0;
      for (size_t unit = 0; unit < 5; ++unit) {
        double both = 0;
        for (size_t row = 0; row < 40; ++row)
          both += first(row, unit) && second(row, order[unit]) ? 1.0 / 40 : 0;
        const double p = column_counts(first)[unit] / 40.0;
        const double q = column_counts(second)[order[unit]] / 40.0;
        sum += std::abs(both - p * q) / std::sqrt(p * (1 - p) * q * (1 - q));
      }
      return sum;
    };
    std::vector<size_t> order{0, 1, 2, 3, 4};
    double best = sum_for(order);
    while (std::ranges::next_permutation(order).found) best = std::max(best, sum_for(order));
    Checkpoint unsaved;
    EXPECT_NEAR(sum_for(match_units(first, second, unsaved).counterpart), best, 1e-9);
  }
}

}  // namespace
}  // namespace abstrata

#include "analysis/resemblance/resemblance.h"

#include <gtest/gtest.h>

#include "support/inputs.h"

namespace abstrata {
namespace {

/// The first `ones` rows are all 1 and the rest all 0, but for a tenth of the bits.
BitMatrix two_noisy_clusters(size_t rows, size_t ones, uint64_t seed) {
  BitMatrix bits = random_bits(rows, 64, 0.1, seed);
  for (size_t row = 0; row < ones; ++row) bits.row(row)[0] = ~bits.row(row)[0];
  return bits;
}

TEST(Resemblance, FollowsTheClosedFormsForTwoClusters) {
  const BitMatrix data = two_noisy_clusters(4000, 2000, 1);
  const Resemblance same = compare_with_data(two_noisy_clusters(1000, 500, 2), data, test_key(1));
  EXPECT_NEAR(same.pair_slope, 1, 0.03);
  EXPECT_NEAR(same.leading_spread, 1, 0.03);
  EXPECT_LT(same.mean_gap, same.chance_mean_gap);
  EXPECT_FALSE(same.collapsed());

  const BitMatrix lopsided = two_noisy_clusters(1000, 100, 3);
  const Resemblance found = compare_with_data(lopsided, data, test_key(1));
  EXPECT_NEAR(found.mean_gap, 0.32, 0.01);
  EXPECT_NEAR(found.offset, 0.32 * 0.32 / 0.25, 0.02);
  EXPECT_NEAR(found.spread, 0.18 * 0.82 / 0.25, 0.02);
  EXPECT_NEAR(found.pair_slope, 0.09 / 0.25, 0.02);
  EXPECT_TRUE(found.collapsed());

  std::vector<int64_t> labels(4000, 3);
  std::fill_n(labels.begin(), 2000, 7);
  const std::vector<LabelShare> shares = label_shares(lopsided, data, labels, test_key(1));
  ASSERT_EQ(shares.size(), 2);
  EXPECT_EQ(shares[1].label, 7);
  EXPECT_NEAR(shares[1].in_data, 0.5, 1e-9);
  EXPECT_NEAR(shares[1].in_samples, 0.1, 1e-9);
}

TEST(Resemblance, AModelThatHasLearntNothingOrDataThatDoNotVaryAreNoCollapse) {
  const BitMatrix independent = random_bits(256, 64, 0.5, 4);
  const Resemblance found =
      compare_with_data(independent, two_noisy_clusters(4000, 2000, 1), test_key(1));
  EXPECT_LT(found.leading_spread, 0.1);
  EXPECT_FALSE(found.collapsed());
  EXPECT_FALSE(compare_with_data(independent, BitMatrix(5, 64), test_key(1)).collapsed());
}

}  // namespace
}  // namespace abstrata

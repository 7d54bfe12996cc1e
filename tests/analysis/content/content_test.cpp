#include <bit>
#include <cmath>

#include "analysis/content/dimension.h"
#include "analysis/content/labels.h"
#include "analysis/content/responses.h"
#include "analysis/tiling.h"
#include "support/inputs.h"

namespace abstrata {
namespace {

LabelKnowledge knowledge_of(const BitMatrix& states, const std::vector<int64_t>& labels,
                            uint64_t seed = 0) {
  Checkpoint unsaved;
  return measure_labels(states, labels, false, test_key(seed), unsaved);
}

TEST(Labels, NoisyCopiesOfALabelGiveTheAccuracyAndInformationOfTheirClosedForm) {
  // Five copies, each flipped a quarter of the time, among 35 units of noise.
  BitMatrix states = random_bits(20'000, 40, 0.25, 1);
  std::vector<int64_t> labels;
  for (size_t row = 0; row < states.rows(); ++row) {
    labels.push_back(row % 2 == 0 ? -3 : 8);
    states.row(row)[0] ^= row % 2 * 31;
  }
  double accuracy = 0;
  double information = 1;
  for (unsigned flips = 0; flips < 32; ++flips) {
    const int count = std::popcount(flips);
    const double p = std::pow(0.25, count) * std::pow(0.75, 5 - count);
    accuracy += count < 3 ? p : 0;
    information -= p * std::log2(1 + std::pow(3.0, 2 * count - 5));
  }
  const LabelKnowledge found = knowledge_of(states, labels);
  EXPECT_NEAR(found.accuracy.value, accuracy, 3 * found.accuracy.error);
  EXPECT_NEAR(found.information.value, information, 3 * found.information.error);
  EXPECT_LT(found.information.error, 0.02);
  EXPECT_NEAR(found.entropy.value, 1, 1e-3);
  EXPECT_NEAR(found.chance.value, 0.5, 0.03);
}

TEST(Labels, AParityIsKnownThoughNoProbeCanReadIt) {
  const BitMatrix states = random_bits(10'000, 6, 0.5, 2);
  std::vector<int64_t> labels;
  for (size_t row = 0; row < states.rows(); ++row)
    labels.push_back(std::popcount(states.row(row)[0]) % 2);
  const LabelKnowledge found = knowledge_of(states, labels);
  EXPECT_LT(found.accuracy.value, 0.7);
  EXPECT_GT(found.information.value, 0.98);
}

TEST(Labels, UnrelatedLabelsAreNotKnownEvenWithMoreUnitsThanRows) {
  int beyond_two_errors = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Random random(test_key(seed).with("labels"));
    std::vector<int64_t> labels(100);
    for (int64_t& label : labels) label = static_cast<int64_t>(random.below(3));
    const Estimate found = knowledge_of(random_bits(100, 128, 0.2, seed), labels, seed).information;
    beyond_two_errors += found.value > 2 * found.error ? 1 : 0;
  }
  EXPECT_LE(beyond_two_errors, 1);
}

TEST(BinaryDimension, IsTheNumberOfFairCoinsWithErrorsThatCoverIt) {
  Checkpoint unsaved;
  for (const size_t coins : {5, 20, 100}) {
    double squares = 0;
    constexpr int draws = 12;
    for (uint64_t seed = 0; seed < draws; ++seed) {
      const BitMatrix fair = random_bits(2000, coins, 0.5, seed);
      BitMatrix states(fair.rows(), 128);  // The other units are constant.
      for (size_t row = 0; row < fair.rows(); ++row)
        std::ranges::copy(fair.row(row), states.row(row).begin());
      const BinaryDimension found = binary_dimension(states, false, test_key(seed), unsaved);
      EXPECT_TRUE(found.identified());
      EXPECT_NEAR(found.dimension.value, coins, 0.05 * coins);
      squares += std::pow((found.dimension.value - coins) / found.dimension.error, 2) / draws;
    }
    // The mean square of Student's t with nine degrees is 1.3.
    EXPECT_GT(squares, 0.25) << coins;
    EXPECT_LT(squares, 3.5) << coins;
  }
}

TEST(BinaryDimension, IsNotIdentifiedWhereTheModelCannotFit) {
  Checkpoint unsaved;
  EXPECT_FALSE(binary_dimension(BitMatrix(200, 9), false, {}, unsaved).identified());
  EXPECT_FALSE(binary_dimension(random_bits(200, 1, 0.5, 1), false, {}, unsaved).identified());
  BitMatrix doubled = random_bits(1000, 32, 0.5, 1);  // Every distance is even.
  for (uint64_t& word : doubled.words()) word = (word & 0xffff) * 0x10001;
  EXPECT_FALSE(binary_dimension(doubled, false, {}, unsaved).identified());
}

TEST(UnitResponses, ShowTheColumnsThatDriveAUnit) {
  const BitMatrix data = random_bits(8000, 4, 0.5, 1);
  BitMatrix states(data.rows(), 2);
  for (size_t row = 0; row < data.rows(); ++row) states.set(row, 0, data(row, 1) && !data(row, 2));
  Checkpoint unsaved;
  const std::vector<float> expected{0, 2 / 3.F, -2 / 3.F, 0, 0, 0, 0, 0};
  EXPECT_THAT(unit_responses(states, data, 2, unsaved).values,
              testing::Pointwise(testing::FloatNear(0.04), expected));
}

TEST(Tiling, CopiesKeepTheirOwnStatesAndAreIndependent) {
  const BitMatrix bits = random_bits(4000, 3, 0.3, 1);
  for (const bool recording : {false, true}) {
    const BitMatrix wide = tiled(bits, 2, recording, test_key(1));
    std::vector<int> balance(8);
    double both = 0;
    for (size_t row = 0; row < bits.rows(); ++row) {
      EXPECT_EQ(wide.row(row)[0] & 7, bits.row(row)[0]);
      --balance[bits.row(row)[0]];
      ++balance[wide.row(row)[0] >> 3];
      both += wide(row, 0) && wide(row, 3) ? 1.0 / bits.rows() : 0;
    }
    EXPECT_THAT(balance, testing::Each(0));
    EXPECT_NEAR(both, 0.09, 0.02);
  }
}

}  // namespace
}  // namespace abstrata

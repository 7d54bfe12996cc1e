#include "analysis/hfm/signatures.h"

#include <cmath>

#include "analysis/information.h"
#include "support/planted_states.h"

namespace abstrata {
namespace {

/// Rows of `model` with unit i at position i + 1, from its definition.
BitMatrix plain_hfm_states(const Hfm& model, size_t rows, uint64_t seed) {
  std::vector<double> cumulative{1};
  for (size_t level = 1; level <= model.n; ++level) {
    cumulative.push_back(cumulative.back() + std::exp2(level - 1.0) * std::exp(-model.g * level));
  }
  BitMatrix states = random_bits(rows, model.n, 0.5, seed);
  Random random(test_key(seed).with("levels"));
  for (size_t row = 0; row < rows; ++row) {
    const size_t level =
        std::ranges::lower_bound(cumulative, random.uniform() * cumulative.back()) -
        cumulative.begin();
    for (size_t position = std::max<size_t>(level, 1); position <= model.n; ++position) {
      states.set(row, position - 1, position == level);
    }
  }
  return states;
}

TEST(HfmSignatures, AnHfmHasItsExpectedDegeneracy) {
  for (const Hfm model : {Hfm{12, 0, 0.3}, Hfm{40, 0, 0.75}}) {
    const std::vector<double> seen =
        degeneracy(distinct_rows(plain_hfm_states(model, 20'000, 1)).counts, 20'000);
    const std::vector<double> expected = expected_degeneracy(model, 20'000);
    for (size_t j = 0; j < seen.size(); ++j)
      EXPECT_NEAR(seen[j], expected[j], 4 * std::sqrt(expected[j]) + 0.1) << j;
  }
}

TEST(HfmSignatures, TheLowestPositionsOfAWideHfmFollowItsMarginal) {
  const Hfm model{100, 0, 0.8};
  double squares = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const LowestPositions found =
        test_lowest_positions(plain_hfm_states(model, 3000, seed), stored_gauge(100), model);
    EXPECT_EQ(found.positions, 7);
    EXPECT_GT(found.uniform_kl, 0.5);
    squares += std::pow(found.kl.value / found.kl.error, 2) / 20;
  }
  EXPECT_GT(squares, 0.3);
  EXPECT_LT(squares, 2.3);
}

TEST(HfmSignatures, TheLowestPositionsShowAParity) {
  const LowestPositions found =
      test_lowest_positions(parity_block_states(30'000, 50, 1), stored_gauge(50), {50, 0, 0});
  EXPECT_NEAR(found.kl.value, 2, 0.01);
}

}  // namespace
}  // namespace abstrata

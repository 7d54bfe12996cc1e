#include "analysis/information.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "data/reader.h"
#include "support/inputs.h"

namespace abstrata {
namespace {

TEST(Information, FollowsItsDefinitionsOnAFewCounts) {
  const std::vector<size_t> counts{4, 2, 1, 1};
  const Information information = measure_information(counts);
  EXPECT_DOUBLE_EQ(information.entropy, 1.75);
  EXPECT_DOUBLE_EQ(information.relevance, 1.5);
  EXPECT_DOUBLE_EQ(information.unseen, 0.25);
}

TEST(Information, RowsThatAllDifferHaveTheGreatestEntropyAndNoRelevance) {
  const Information information = measure_information(random_bits(1024, 300, 0.5, 1));
  EXPECT_DOUBLE_EQ(information.entropy, 10);
  EXPECT_EQ(information.relevance, 0);
  EXPECT_TRUE(information.biased_beyond(information.error));
}

TEST(Information, EstimatesItsOwnBiasAndError) {
  constexpr size_t trials = 40;
  for (const size_t units : {4, 10, 14}) {
    const double truth =
        static_cast<double>(units) * -(0.3 * std::log2(0.3) + 0.7 * std::log2(0.7));
    double bias = 0;
    double squares = 0;
    double error = 0;
    double shortfall = 0;
    for (size_t trial = 0; trial < trials; ++trial) {
      const Information found = measure_information(random_bits(5000, units, 0.3, trial));
      EXPECT_EQ(found.biased_beyond(found.error), units > 4);
      bias += found.bias / trials;
      error += found.error / trials;
      shortfall += (truth - found.entropy) / trials;
      squares += std::pow(truth - found.entropy, 2) / trials;
    }
    EXPECT_NEAR(bias, shortfall, 0.2 * shortfall + 3 * error / std::sqrt(trials)) << units;
    EXPECT_NEAR(std::sqrt(squares - shortfall * shortfall) / error, 1, 0.4) << units;
  }
}

TEST(Information, TheErrorOfAKlIsThatOfTheLogRatios) {
  const std::vector<size_t> counts{50, 50};
  EXPECT_DOUBLE_EQ(counted_kl_error(counts, std::vector{1., 1.}), 0);
  EXPECT_DOUBLE_EQ(counted_kl_error(counts, std::vector{0.5, 2.5}), 0.1);
}

RC_GTEST_PROP(Information, DistinctRowsAreThoseOfASortedTable, (uint8_t rows, uint8_t columns)) {
  const BitMatrix bits = random_bits(rows + 1, columns + 1, 0.01, 2);
  std::map<std::vector<uint64_t>, size_t> expected;
  for (size_t row = 0; row < bits.rows(); ++row)
    ++expected[{bits.row(row).begin(), bits.row(row).end()}];
  const DistinctRows distinct = distinct_rows(bits);
  RC_ASSERT(distinct.counts.size() == expected.size());
  for (size_t i = 0; i < distinct.counts.size(); ++i) {
    const auto row = bits.row(distinct.first_rows[i]);
    RC_ASSERT(distinct.counts[i] == expected.at({row.begin(), row.end()}));
  }
}

TEST(Information, CountsEachStateOfNarrowRowsAtItsFirstRow) {
  BitMatrix bits(6, 2);
  std::ranges::copy(std::array{3, 0, 3, 2, 0, 3}, bits.words().begin());
  const DistinctRows distinct = distinct_rows(bits);
  EXPECT_EQ(distinct.first_rows, (std::vector<size_t>{0, 1, 3}));
  EXPECT_EQ(distinct.counts, (std::vector<size_t>{3, 2, 1}));
}

TEST(Information, GivesTheReferenceValuesOfVotesAndSpikes) {
  REQUIRE_TEST_DATA();
  const Information votes =
      measure_information(read_bits(test_data("binary/SCOTUS_n9_N895_Data.dat")));
  EXPECT_NEAR(votes.entropy, 4.411846, 1e-6);
  EXPECT_NEAR(votes.relevance, 3.432141, 1e-6);
  const Information spikes = measure_information(read_bits(test_data("binary/example15.mat")));
  EXPECT_NEAR(spikes.entropy, 6.407993, 1e-6);
  EXPECT_NEAR(spikes.relevance, 5.579433, 1e-6);
}

}  // namespace
}  // namespace abstrata

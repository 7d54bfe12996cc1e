#include "analysis/models/autoregressive.h"

#include <numeric>

#include "analysis/models/hidden_triplets.h"
#include "analysis/models/independent.h"
#include "data/reader.h"
#include "statistics/estimate.h"
#include "support/inputs.h"
#include "support/instruction_sets.h"
#include "support/interruptions.h"
#include "support/planted_states.h"
#include "system/threads.h"

namespace abstrata {
namespace {

AutoregressiveScores plain_autoregressive(const BitMatrix& fitted, const BitMatrix& scored) {
  Checkpoint unsaved;
  return score_autoregressive(fitted, scored, false, test_key(1), unsaved);
}

TEST(Autoregressive, ProbabilitiesOfAllStatesAddUpToOne) {
  BitMatrix rows = clustered_states(500, 11, 5, 0.1, 1);
  for (size_t row = 0; row < rows.rows(); ++row) rows.set(row, 4, true);
  BitMatrix all(2048, 11);
  std::iota(all.words().begin(), all.words().end(), 0);
  double sum = 0;
  for (const double cost : plain_autoregressive(rows, all).costs) sum += std::exp2(-cost);
  EXPECT_NEAR(sum, 1, 1e-4);
}

TEST(Autoregressive, DoesNotOverfitFewRowsOfIndependentUnits) {
  const BitMatrix fitted = random_bits(300, 100, 0.3, 1);
  const BitMatrix scored = random_bits(2000, 100, 0.3, 2);
  // Unpenalised couplings alone would lose 12 bits.
  EXPECT_NEAR(mean_with_error(plain_autoregressive(fitted, scored).costs).value,
              mean_with_error(independent_costs(fitted, scored)).value, 0.1);
}

BitMatrix with_parities(BitMatrix rows) {
  for (size_t row = 0; row < rows.rows(); ++row) {
    for (size_t i = 0; i < 20; ++i) rows.set(row, i + 150, rows(row, i) != rows(row, i + 70));
  }
  return rows;
}

TEST(Autoregressive, FindsTheParitiesThatAreHiddenAmongManyUnitsAndInventsNone) {
  BitMatrix rows = random_bits(3000, 200, 0.5, 1);
  Checkpoint checkpoint;
  EXPECT_THAT(find_hidden_triplets(rows, test_key(1), checkpoint), testing::IsEmpty());
  EXPECT_THAT(find_hidden_triplets(random_bits(3000, 200, 0.01, 1), test_key(1), checkpoint),
              testing::IsEmpty());
  rows = with_parities(rows);
  const std::vector<HiddenTriplet> found = find_hidden_triplets(rows, test_key(1), checkpoint);
  ASSERT_EQ(found.size(), 20);
  for (const auto& [first, second, third, strength] : found) {
    EXPECT_EQ(second, first + 70);
    EXPECT_EQ(third, first + 150);
    EXPECT_NEAR(strength, 1, 0.01);
  }
  const BitMatrix others = with_parities(random_bits(1000, 200, 0.5, 2));
  const std::vector<double> costs =
      score_autoregressive(rows, others, false, test_key(1), checkpoint).costs;
  EXPECT_LT(mean_with_error(costs).value, 200 - 0.8 * 20);
}

TEST(Autoregressive, HasTheSameBitsOnAnyThreadsAndVectorsAndAfterStops) {
  const BitMatrix rows = clustered_states(40, 35, 3, 0.1, 1);
  const AutoregressiveScores expected = plain_autoregressive(rows, rows);
  on_each_instruction_set([&] { EXPECT_EQ(plain_autoregressive(rows, rows), expected); });

  const BitMatrix wide = clustered_states(100, 300, 3, 0.1, 1);  // Enough work to share out.
  const size_t threads = thread_count();
  set_thread_count(1);
  const AutoregressiveScores alone = plain_autoregressive(wide, wide);
  set_thread_count(2);
  size_t stops = 0;
  EXPECT_EQ(run_interrupted(37, stops,
                            [&](Checkpoint& checkpoint) {
                              return score_autoregressive(wide, wide, false, test_key(1),
                                                          checkpoint);
                            }),
            alone);
  set_thread_count(threads);
  EXPECT_GT(stops, 5);
}

TEST(Autoregressive, GivesFiniteCostsForAnyShapeOfData) {
  for (const size_t rows : {1, 2, 3, 9}) {
    for (const size_t columns : {1, 2, 31, 32, 64}) {
      for (const double ones : {0., 0.5}) {
        const BitMatrix fitted = random_bits(rows, columns, ones, 1);
        const BitMatrix scored = random_bits(3, columns, 0.5, 2);
        for (const double cost : plain_autoregressive(fitted, scored).costs) {
          EXPECT_TRUE(std::isfinite(cost) && cost > 0) << rows << " x " << columns;
        }
      }
    }
  }
}

TEST(Autoregressive, RegularisesItselfOnFewRowsOfDna) {
  REQUIRE_TEST_DATA();
  const AutoregressiveScores scores =
      plain_autoregressive(read_bits(test_data("density/dna.train.data.gz")),
                           read_bits(test_data("density/dna.test.data.gz")));
  // Independent units cost 145 bits, and unpenalised networks about 120.
  EXPECT_LT(mean_with_error(scores.costs).value, 116);
}

}  // namespace
}  // namespace abstrata

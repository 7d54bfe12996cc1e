#include "analysis/hfm/hfm.h"

#include <cmath>
#include <numbers>

#include "data/reader.h"
#include "support/interruptions.h"
#include "support/planted_states.h"

namespace abstrata {
namespace {

HfmAnalysis hfm_analysis_of(const BitMatrix& bits, GaugeRule rule = GaugeRule::search) {
  Checkpoint checkpoint;
  return analyse_hfm(bits, rule, split_rows(bits.rows(), false, test_key(1)), test_key(2),
                     checkpoint);
}

TEST(HfmAnalysis, GivesTheReferenceValuesOfTheSupremeCourt) {
  REQUIRE_TEST_DATA();
  const HfmMeasure votes =
      hfm_analysis_of(read_bits(test_data("binary/SCOTUS_n9_N895_Data.dat"))).sample;
  EXPECT_NEAR(mean_level(votes.levels), 4.682682, 1e-6);
  EXPECT_NEAR(votes.fits[0].model.g, 0.628789, 1e-6);
  EXPECT_NEAR(votes.kl(votes.fits[0]), 2.702812, 1e-6);
}

TEST(HfmAnalysis, RecoversGAndKFromPermutedAndFlippedDraws) {
  Checkpoint unsaved;
  uint64_t seed = 0;
  for (const size_t n : {10, 40}) {
    for (const size_t k : {0, 2, 6}) {
      for (const double g : {0.3, std::numbers::ln2, 1., 2.}) {
        // The standard error of g is at most 0.003 at this many rows.
        const size_t rows = g > 1 ? 400000 : 100000;
        const auto states = IndexedStates::from_rows(disguised_hfm_states({n, k, g}, rows, ++seed));
        const HfmMeasure measure = measure_hfm(states, GaugeRule::search, unsaved);
        const HfmFit& best = best_fit(measure.fits);
        SCOPED_TRACE(fmt::format("n {}, k {}, g {}", n, k, g));
        EXPECT_NEAR(measure.fits[k].model.g, g, 0.01);
        if (g < std::numbers::ln2) continue;
        EXPECT_EQ(best.model.k, k);
        EXPECT_TRUE(best.k_identified);
      }
    }
  }
}

TEST(HfmAnalysis, AnHfmIsCloseToItsFitAndFarFromItsControls) {
  const HfmAnalysis analysis = hfm_analysis_of(disguised_hfm_states({8, 0, 0.8}, 50000, 1));
  // The divergence of N draws from their source is about (states - 1) / (2 N ln 2) = 0.004 bits.
  EXPECT_NEAR(analysis.sample.kl(analysis.sample.fits[0]), 0.004, 0.0015);
  EXPECT_GT(analysis.shuffled_kl, 0.1);
  EXPECT_GT(analysis.independent_kl.value, 0.3);
  const HeldOutScores scores = analysis.held_out.value_or(HeldOutScores{});
  EXPECT_NEAR(scores.hfm, analysis.sample.information.entropy, 0.1);
  EXPECT_NEAR(scores.independent - scores.hfm, analysis.independent_kl.value, 0.05);
}

TEST(HfmAnalysis, FlagsADivergenceThatCountingBiasesBeyondItsError) {
  // Few rows are seen once in either, but the second's bias is many times its error.
  const HfmAnalysis narrow = hfm_analysis_of(clustered_states(20000, 6, 3, 0.1, 1));
  const HfmAnalysis wider = hfm_analysis_of(clustered_states(20000, 16, 3, 0.1, 1));
  EXPECT_LT(wider.sample.information.unseen, 0.15);
  EXPECT_FALSE(narrow.kl.biased || narrow.kl_at_k.biased || narrow.independent_kl.biased);
  EXPECT_TRUE(wider.kl.biased && wider.kl_at_k.biased && wider.independent_kl.biased);
}

TEST(HfmAnalysis, TheShuffledNullIsAtItsTrueDistanceAtAnyWidth) {
  for (const size_t units : {20, 300}) {
    // Fair coins are the HFM at g = 0. Counting states would put them units - 13 bits from it.
    EXPECT_LT(hfm_analysis_of(random_bits(8192, units, 0.5, 1)).shuffled_kl, 0.05) << units;
  }
  // The level of a row of units that are on one time in ten is n less a geometric number.
  constexpr size_t units = 100;
  LevelCounts levels(units + 1);
  for (size_t level = 0; level <= units; ++level) {
    levels[level] = std::lround((level == 0 ? 1e9 : 1e8) * std::pow(0.9, units - level));
  }
  const double entropy = units * -(0.1 * std::log2(0.1) + 0.9 * std::log2(0.9));
  EXPECT_NEAR(hfm_analysis_of(random_bits(20000, units, 0.1, 1), GaugeRule::none).shuffled_kl,
              fit_each_k(levels)[0].cross_entropy - entropy, 0.3);
}

TEST(HfmAnalysis, HeldOutRowsDoNotRewardAGaugeFittedToNoise) {
  const HfmAnalysis analysis = hfm_analysis_of(random_bits(100, 200, 0.5, 1));
  EXPECT_LT(analysis.sample.fits[0].cross_entropy, 200);
  EXPECT_GT(analysis.held_out.value_or(HeldOutScores{}).hfm, 200);
}

TEST(HfmAnalysis, TheStoredGaugeReadsTheLastColumnAsTheHighestFeature) {
  BitMatrix bits(4, 3);
  bits.set(0, 2, true);
  bits.set(1, 0, true);
  EXPECT_THAT(hfm_analysis_of(bits, GaugeRule::none).sample.levels,
              testing::ElementsAre(2, 1, 0, 1));
}

TEST(HfmAnalysis, IsFiniteForOneRowOneUnitConstantColumnsAndThousandsOfUnits) {
  for (const BitMatrix& bits :
       {random_bits(1, 1, 1, 1), random_bits(1, 40, 0.5, 1), random_bits(100, 1, 0.3, 1),
        BitMatrix(50, 9), random_bits(50, 65, 1, 1), random_bits(30, 20, 0.02, 1),
        random_bits(200, 4096, 0.5, 1)}) {
    for (const GaugeRule rule : {GaugeRule::search, GaugeRule::mode, GaugeRule::none}) {
      const HfmAnalysis analysis = hfm_analysis_of(bits, rule);
      const HeldOutScores scores = analysis.held_out.value_or(HeldOutScores{});
      EXPECT_EQ(analysis.held_out.has_value(), bits.rows() >= 5);
      EXPECT_TRUE(std::isfinite(scores.hfm + scores.independent + analysis.independent_kl.value));
      for (const HfmFit& fit : analysis.sample.fits) {
        ASSERT_TRUE(std::isfinite(fit.cross_entropy + fit.delta_g()));
        ASSERT_GE(fit.cross_entropy, analysis.sample.information.entropy - 1e-9);
      }
      if (rule == GaugeRule::search) {
        EXPECT_GE(analysis.sample.fits[0].model.g, -1e-12);
      }
    }
  }
}

TEST(HfmAnalysis, AnInterruptedRunHasTheSameBits) {
  const BitMatrix bits = random_bits(3000, 60, 0.3, 1);
  const RowSplit split = split_rows(bits.rows(), false, test_key(1));
  size_t stops = 0;
  const HfmAnalysis resumed = run_interrupted(150, stops, [&](Checkpoint& checkpoint) {
    return analyse_hfm(bits, GaugeRule::search, split, test_key(2), checkpoint);
  });
  const HfmAnalysis whole = hfm_analysis_of(bits);
  EXPECT_GT(stops, 0);
  EXPECT_EQ(resumed.sample.gauge.order, whole.sample.gauge.order);
  EXPECT_EQ(resumed.sample.kl(resumed.sample.fits[0]), whole.sample.kl(whole.sample.fits[0]));
  EXPECT_EQ(resumed.shuffled.levels, whole.shuffled.levels);
  EXPECT_EQ(resumed.held_out.value_or(HeldOutScores{}).hfm,
            whole.held_out.value_or(HeldOutScores{}).hfm);
}

}  // namespace
}  // namespace abstrata

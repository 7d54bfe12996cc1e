#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "analysis/information.h"
#include "analysis/ising/enumeration.h"
#include "analysis/ising/fitting/preconditioner.h"
#include "analysis/ising/measures/measures.h"
#include "analysis/ising/measures/subsets.h"
#include "data/reader.h"
#include "support/inputs.h"
#include "support/ising_models.h"
#include "support/planted_states.h"

namespace abstrata {
namespace {

struct MeasuredIsingFit : IsingMeasures {
  IsingFit fit;
};

MeasuredIsingFit measured_pairwise(const BitMatrix& states, const IsingOptions& options = {}) {
  Checkpoint checkpoint;
  const IsingFit fit =
      fit_ising(states, options, ising_draws(states.rows()), test_key(1), checkpoint);
  return {measure_ising(states, fit, false, test_key(2)), fit};
}

RC_GTEST_PROP(IsingEnumeration, EqualsASumOverEachState,
              (uint8_t size, uint8_t strength, bool counts)) {
  IsingModel model = random_ising_model(size % 11, strength / 50.0, size);
  if (counts) model = with_count_terms(model, 2);
  const Enumeration sums(model, std::vector<double>(model.units(), 0.3));
  const PlainIsingSums plain(model);
  RC_ASSERT(std::abs(sums.log_z() - plain.log_z) < 1e-10);
  const ByFeature moments = sums.moments();
  for (size_t i = 0; i < moments.pairs.values.size(); ++i) {
    RC_ASSERT(std::abs(moments.pairs.values[i] - plain.moments.values[i]) < 1e-11);
  }
  if (counts) RC_ASSERT(total_variation(plain.count_shares(), moments.counts) < 1e-11);
}

TEST(IsingEnumeration, HoldsWeightsBeyondTheRangeOfADouble) {
  const IsingModel model{{Matrix<double>(12, 12, 50)}};
  EXPECT_NEAR(Enumeration(model, std::vector<double>(12, 0.5)).log_z(), 50 * 78, 1e-9);
}

TEST(IsingEnumeration, DrawsFromTheModel) {
  const IsingModel pairwise = random_ising_model(7, 0.7, 2);
  Random random(test_key(2));
  for (const IsingModel& model : {pairwise, with_count_terms(pairwise, 1)}) {
    const BitMatrix rows = Enumeration(model, std::vector<double>(7, 0.5)).draw(100000, random);
    EXPECT_LT(chi_square_excess(rows, PlainIsingSums(model).probabilities), 4);
  }
}

TEST(IsingModel, GivesTheSameOddsInBothConventions) {
  const IsingModel model = random_ising_model(6, 1, 3);
  const auto exponent = [](const IsingParameters& parameters, uint64_t state, double off) {
    const auto value = [&](size_t i) { return ((state >> i) & 1) != 0 ? 1 : off; };
    double sum = 0;
    for (size_t i = 0; i < 6; ++i) {
      sum += parameters.fields[i] * value(i);
      for (size_t j = 0; j < 6; ++j) sum += parameters.couplings(i, j) * value(i) * value(j) / 2;
    }
    return sum;
  };
  const IsingParameters spins = parameters_for_spins(model);
  for (uint64_t state = 0; state < 64; ++state) {
    const double expected = plain_exponent(model, {&state, 1});
    EXPECT_NEAR(exponent(parameters_for_bits(model), state, 0), expected, 1e-12);
    EXPECT_NEAR(exponent(spins, state, -1) - exponent(spins, 0, -1), expected, 1e-12);
  }
}

TEST(IsingPreconditioner, IsSymmetricAndPositive) {
  const IsingTarget target(noisy_copies(500, 14, 0.05, 1), 1);
  const IsingPreconditioner preconditioner(target, 0);
  const ByFeature first = random_ising_model(14, 1, 1).terms;
  const ByFeature second = random_ising_model(14, 1, 2).terms;
  const double own = dot(first, preconditioner.step(first));
  EXPECT_GT(own, 0);
  EXPECT_NEAR(dot(first, preconditioner.step(second)), dot(second, preconditioner.step(first)),
              1e-5 * own);
}

TEST(ExactIsingFit, GivesTheReferenceValuesOfPublicData) {
  REQUIRE_TEST_DATA();
  const MeasuredIsingFit votes =
      measured_pairwise(read_bits(test_data("binary/SCOTUS_n9_N895_Data.dat")), {.prior = {}});
  EXPECT_NEAR(votes.entropy.value, 4.729812, 1e-6);
  EXPECT_NEAR(votes.kl.value, 0.317967, 1e-6);
  const MeasuredIsingFit cells = measured_pairwise(
      read_bits(test_data("binary/example15.mat"), {.samples = SampleAxis::columns}),
      {.prior = {}});
  EXPECT_NEAR(cells.entropy.value, 6.472679, 1e-6);
  EXPECT_NEAR(cells.kl.value, 0.064686, 1e-6);
}

TEST(ExactIsingFit, RecoversPlantedModelsAndFindsThemPairwise) {
  for (const size_t units : {12, 25}) {
    const IsingModel planted = random_ising_model(units, 0.6, units);
    const BitMatrix rows = plain_gibbs_rows(planted, 30000, 1);
    const MeasuredIsingFit measures = measured_pairwise(rows);
    EXPECT_TRUE(measures.fit.check.converged());
    const double spread = std::sqrt(4.0 / static_cast<double>(units * (units + 1)));
    EXPECT_NEAR(wald_ratio(measures.fit.model, planted, rows), 1, 4 * spread) << units;
    EXPECT_NEAR(measures.excess.value, 0, 4 * measures.excess.error) << units;
    const BeyondPairsComparison& beyond = measures.beyond_pairs;
    EXPECT_NEAR(beyond.error.triplets / beyond.noise.triplets, 1, 0.3) << units;
  }
}

TEST(ExactIsingFit, MissesOneBitOfEachParityBlock) {
  const BitMatrix states = parity_block_states(50000, 10, 1);
  const MeasuredIsingFit measures = measured_pairwise(states);
  EXPECT_TRUE(measures.fit.check.converged());
  EXPECT_NEAR(measures.entropy.value, 10, 0.005);
  EXPECT_NEAR(measures.excess.value, 2, 0.02);
  const ByFeature couplings{parameters_for_spins(measures.fit.model).couplings};
  EXPECT_LT(std::sqrt(dot(couplings, couplings) / 45), 2 / std::sqrt(50000));
  // The data has only even counts, and the model as many odd ones.
  EXPECT_NEAR(measures.beyond_pairs.error.active, 0.5, 0.02);
  EXPECT_LT(measures.beyond_pairs.noise.active, 0.02);
}

TEST(ExactIsingFit, SeesATripletThatPairsDoNotShow) {
  BitMatrix states(4000, 3);
  for (size_t row = 0; row < 4000; ++row) states.row(row)[0] = std::array{0, 3, 5, 6}[row % 4];
  const BeyondPairsComparison beyond = measured_pairwise(states).beyond_pairs;
  EXPECT_THAT(beyond.triplet_units.values, testing::ElementsAre(0, 1, 2));
  EXPECT_THAT(beyond.of_data.triplets, testing::ElementsAre(-0.125));
  EXPECT_THAT(beyond.of_data.active, testing::ElementsAre(0.25, 0, 0.75, 0));
  EXPECT_NEAR(beyond.of_model.triplets[0], 0, 4 * 0.125 / std::sqrt(ising_draws(4000)));
}

TEST(ExactIsingFit, BalancesAPairNeverSeenTogetherAgainstThePrior) {
  BitMatrix states(900, 2);
  for (size_t row = 0; row < 900; ++row) states.row(row)[0] = row % 3;
  for (const double prior : {0.5, 1.0, 3.0}) {
    const IsingModel model = measured_pairwise(states, {.prior = prior}).fit.model;
    const double coupling = parameters_for_spins(model).couplings(0, 1);
    const double expected_count = 900 * PlainIsingSums(model).probabilities[3];
    EXPECT_NEAR(4 * expected_count, -coupling / (prior * prior), 1e-3);
  }
  EXPECT_NEAR(measured_pairwise(states, {.prior = {}}).kl.value, 0, 1e-6);
}

RC_GTEST_PROP(ExactIsingFit, ConvergesOnAnyTinySample,
              (uint8_t rows, uint8_t size, bool prior, bool counts)) {
  const BitMatrix states =
      random_bits(1 + rows % (counts ? 60 : 12), 1 + size % 9, size / 255.0, rows);
  Checkpoint checkpoint;
  const IsingOptions options{
      .prior = prior ? std::optional(1.0) : std::nullopt,
      .features = counts ? IsingFeatures::pairs_and_count : IsingFeatures::pairs};
  const IsingFit fit = fit_ising(states, options, 10, test_key(1), checkpoint);
  RC_ASSERT(fit.check.moment_error < 1e-3);
  const PlainIsingSums plain(fit.model);
  RC_ASSERT(std::abs(fit.check.log_z.value - plain.log_z) < 1e-8);
  RC_ASSERT(std::abs(fit.check.entropy.value - plain.entropy()) < 1e-8);
  const std::vector<double> costs = ising_costs(fit.model, fit.check.log_z.value, states);
  for (size_t row = 0; row < states.rows(); ++row) {
    RC_ASSERT(std::abs(costs[row] + std::log2(plain.probabilities[states.row(row)[0]])) < 1e-8);
  }
  RC_ASSERT(std::abs(cross_entropy(fit, states).value - mean_with_error(costs).value) < 1e-8);
  RC_ASSERT(cross_entropy(fit, states).value > measure_information(states).entropy - 1e-9);
}

TEST(KPairwiseFit, CapturesTheParityOfAllUnitsThatPairsMiss) {
  const BitMatrix states = parity_block_states(20000, 5, 1);
  EXPECT_NEAR(measured_pairwise(states).kl.value, 1, 0.005);
  const IsingOptions options{.features = IsingFeatures::pairs_and_count};
  EXPECT_NEAR(measured_pairwise(states, options).kl.value, 0, 0.005);
}

TEST(KPairwiseFit, HasTheDatasCounts) {
  Random random(test_key(1));
  const IsingModel planted = with_count_terms(random_ising_model(14, 0.3, 1), 1);
  const BitMatrix states = Enumeration(planted, std::vector<double>(14, 0.5)).draw(3000, random);
  const IsingOptions options{.prior = {}, .features = IsingFeatures::pairs_and_count};
  const std::vector<double> found =
      PlainIsingSums(measured_pairwise(states, options).fit.model).count_shares();
  const std::vector<double> wanted = count_shares(states);
  double below = 0;
  double below_in_model = 0;
  size_t compared = 0;
  for (size_t count = 0; count < 14; ++count) {
    below += wanted[count];
    below_in_model += found[count];
    if (std::min(below, 1 - below) < 10.0 / 3000) continue;
    EXPECT_NEAR(below_in_model, below, 1e-5) << count;
    ++compared;
  }
  EXPECT_GT(compared, 7);
}

TEST(KPairwiseFit, LeavesNoRoomForAModeAtCountsThatAStrayRowAloneHas) {
  BitMatrix states = random_bits(2000, 24, 0.1, 1);
  states.row(0)[0] = (1 << 24) - 1;
  const IsingTarget target(states, 1, IsingFeatures::pairs_and_count);
  EXPECT_EQ(target.least_count, 0);
  EXPECT_LT(target.most_count, 14);
  EXPECT_LT(target.start().terms.counts[24], -40);
}

TEST(IsingMeasures, FloorsOfARecordingAllowForItsMemory) {
  const IsingModel planted = random_ising_model(10, 0.5, 1);
  const Enumeration sums(planted, std::vector<double>(10, 0.5));
  Random random(test_key(1));
  double kl = 0;
  double triplets = 0;
  double active = 0;
  constexpr size_t trials = 8;
  for (size_t trial = 0; trial < trials; ++trial) {
    // Nine rows are worth one. The planted model stands in for a fit, which would absorb some
    // noise.
    const BitMatrix rows = with_memory(sums.draw(30000, random), 0.8, trial);
    const IsingFit fit{planted, check_exactly(planted, {rows, 1}, ising_draws(0), test_key(trial))};
    const IsingMeasures measures = measure_ising(rows, fit, true, test_key(trial));
    const BeyondPairsComparison& beyond = measures.beyond_pairs;
    kl += measures.kl.value / measures.kl_floor.value / trials;
    triplets += beyond.error.triplets / beyond.noise.triplets / trials;
    active += beyond.error.active / beyond.noise.active / trials;
  }
  EXPECT_NEAR(kl, 1, 0.15);
  EXPECT_NEAR(triplets, 1, 0.15);
  EXPECT_NEAR(active, 1, 0.35);
}

TEST(IsingMeasures, KlOverSharedStatesIsTheKlWhereAllAreSharedAndZeroWhereNoneIs) {
  EXPECT_NEAR(measured_pairwise(parity_block_states(30000, 5, 1)).kl_shared, 1, 0.04);
  const BitMatrix rows = random_bits(100, 60, 0.5, 1);
  const IsingFit fit{independent_model(std::vector<double>(60, 0.5)),
                     {.log_z = {60 * std::log(2)}, .drawn = random_bits(200, 60, 0.5, 2)}};
  const IsingMeasures measures = measure_ising(rows, fit, false, {});
  EXPECT_EQ(measures.kl_shared, 0);
  EXPECT_TRUE(measures.excess_is_biased);
}

TEST(IsingSubsetKl, CountsTheParityBlocksThatASubsetHoldsWhole) {
  Checkpoint checkpoint;
  const Estimate kl =
      ising_subset_kl(parity_block_states(60000, 15, 1), {}, 200, test_key(1), checkpoint);
  // Of the 3,003 ways to choose 10 of 15 units, 252 hold a given block. Sampling adds under 0.013.
  EXPECT_NEAR(kl.value, 3 * 252.0 / 3003 + 0.01, 4 * kl.error);
  EXPECT_LT(kl.error, 0.04);
}

TEST(IsingSubsets, GainWhatTheirCopiesShare) {
  Checkpoint checkpoint;
  const BitMatrix states = noisy_copies(20000, 12, 0, 1);
  const double one_bit = measure_information(states).entropy;
  for (const SubsetFit& fit : fit_subsets(states, {}, 4, 2, test_key(1), checkpoint)) {
    EXPECT_EQ(fit.units.size(), 4);
    EXPECT_TRUE(fit.converged);
    EXPECT_NEAR(fit.gain, 3 * one_bit, 0.005);
  }
}

}  // namespace
}  // namespace abstrata

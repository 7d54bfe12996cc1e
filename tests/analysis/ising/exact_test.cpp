#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "analysis/ising/enumeration.h"
#include "analysis/ising/measures.h"
#include "analysis/ising/preconditioner.h"
#include "data/reader.h"
#include "support/inputs.h"
#include "support/ising_models.h"
#include "support/planted_states.h"

namespace abstrata {
namespace {

IsingMeasures measured_pairwise(const BitMatrix& states, const IsingOptions& options = {}) {
  Checkpoint checkpoint;
  return measure_ising(states, options, test_key(1), checkpoint);
}

RC_GTEST_PROP(IsingEnumeration, EqualsASumOverEachState, (uint8_t size, uint8_t strength)) {
  const IsingModel model = random_ising_model(size % 11, strength / 50.0, size);
  const Enumeration sums(model, std::vector<double>(model.units(), 0.3));
  const PlainIsingSums plain(model);
  RC_ASSERT(std::abs(sums.log_z() - plain.log_z) < 1e-10);
  const Moments moments = sums.moments();
  for (size_t i = 0; i < moments.values.size(); ++i) {
    RC_ASSERT(std::abs(moments.values[i] - plain.moments.values[i]) < 1e-11);
  }
}

TEST(IsingEnumeration, HoldsWeightsBeyondTheRangeOfADouble) {
  const IsingModel model{Matrix<double>(12, 12, 50)};
  EXPECT_NEAR(Enumeration(model, std::vector<double>(12, 0.5)).log_z(), 50 * 78, 1e-9);
}

TEST(IsingEnumeration, DrawsFromTheModel) {
  const IsingModel model = random_ising_model(7, 0.7, 2);
  Random random(test_key(2));
  const BitMatrix rows = Enumeration(model, std::vector<double>(7, 0.5)).draw(100000, random);
  EXPECT_LT(chi_square_excess(rows, PlainIsingSums(model).probabilities), 4);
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
    const double expected = plain_exponent(model.terms, {&state, 1});
    EXPECT_NEAR(exponent(parameters_for_bits(model), state, 0), expected, 1e-12);
    EXPECT_NEAR(exponent(spins, state, -1) - exponent(spins, 0, -1), expected, 1e-12);
  }
}

TEST(IsingPreconditioner, IsSymmetricAndPositive) {
  const IsingTarget target(moments_of(noisy_copies(500, 14, 0.05, 1)), 500, 1);
  const IsingPreconditioner preconditioner(target, 0);
  const Matrix<double> first = random_ising_model(14, 1, 1).terms;
  const Matrix<double> second = random_ising_model(14, 1, 2).terms;
  const double own = triangle_dot(first, preconditioner.step(first));
  EXPECT_GT(own, 0);
  EXPECT_NEAR(triangle_dot(first, preconditioner.step(second)),
              triangle_dot(second, preconditioner.step(first)), 1e-5 * own);
}

TEST(ExactIsingFit, GivesTheReferenceValuesOfPublicData) {
  REQUIRE_TEST_DATA();
  const IsingMeasures votes =
      measured_pairwise(read_bits(test_data("binary/SCOTUS_n9_N895_Data.dat")), {.prior = {}});
  EXPECT_NEAR(votes.entropy.value, 4.729812, 1e-6);
  EXPECT_NEAR(votes.kl.value, 0.317967, 1e-6);
  const IsingMeasures cells = measured_pairwise(
      read_bits(test_data("binary/example15.mat"), {.samples = SampleAxis::columns}),
      {.prior = {}});
  EXPECT_NEAR(cells.entropy.value, 6.472679, 1e-6);
  EXPECT_NEAR(cells.kl.value, 0.064686, 1e-6);
}

TEST(ExactIsingFit, RecoversPlantedModelsAndFindsThemPairwise) {
  for (const size_t units : {12, 25}) {
    const IsingModel planted = random_ising_model(units, 0.6, units);
    const BitMatrix rows = plain_gibbs_rows(planted, 30000, 1);
    const IsingMeasures measures = measured_pairwise(rows);
    EXPECT_TRUE(measures.fit.check.converged());
    const double spread = std::sqrt(4.0 / static_cast<double>(units * (units + 1)));
    EXPECT_NEAR(wald_ratio(measures.fit.model, planted, rows), 1, 4 * spread) << units;
    // The data's KL is as noisy as the floor's.
    EXPECT_NEAR(measures.excess.value, 0, 4 * std::sqrt(2) * measures.excess.error) << units;
    const BeyondPairsComparison& beyond = measures.beyond_pairs;
    EXPECT_NEAR(beyond.error.triplets / beyond.noise.triplets, 1, 0.3) << units;
  }
}

TEST(ExactIsingFit, MissesOneBitOfEachParityBlock) {
  const BitMatrix states = parity_block_states(50000, 10, 1);
  const IsingMeasures measures = measured_pairwise(states);
  EXPECT_TRUE(measures.fit.check.converged());
  EXPECT_NEAR(measures.entropy.value, 10, 0.005);
  EXPECT_NEAR(measures.excess.value, 2, 0.02);
  EXPECT_LT(measures.coupling_rms, 2 / std::sqrt(50000));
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

RC_GTEST_PROP(ExactIsingFit, ConvergesOnAnyTinySample, (uint8_t rows, uint8_t size, bool prior)) {
  const BitMatrix states = random_bits(1 + rows % 12, 1 + size % 9, size / 255.0, rows);
  Checkpoint checkpoint;
  const IsingOptions options{.prior = prior ? std::optional(1.0) : std::nullopt};
  const IsingFit fit = fit_ising(states, options, 10, test_key(1), checkpoint);
  RC_ASSERT(fit.check.moment_error < 1e-3);
  const PlainIsingSums plain(fit.model);
  RC_ASSERT(std::abs(fit.check.log_z.value - plain.log_z) < 1e-8);
  const double entropy = plain.log_z - triangle_dot(fit.model.terms, plain.moments);
  RC_ASSERT(std::abs(fit.check.entropy.value - entropy) < 1e-8);
  RC_ASSERT(cross_entropy(fit, moments_of(states)).value >
            measure_information(states).entropy - 1e-9);
}

TEST(IsingSubsetKl, CountsTheParityBlocksThatASubsetHoldsWhole) {
  Checkpoint checkpoint;
  const Estimate kl =
      ising_subset_kl(parity_block_states(60000, 15, 1), {}, 200, test_key(1), checkpoint);
  // Of the 3,003 ways to choose 10 of 15 units, 252 hold a given block. Sampling adds under 0.013.
  EXPECT_NEAR(kl.value, 3 * 252.0 / 3003 + 0.01, 4 * kl.error);
  EXPECT_LT(kl.error, 0.04);
}

TEST(IsingHeldOut, ScoresRowsThatTheFitNeverSaw) {
  BitMatrix states(10, 1);
  for (const size_t row : {0, 1, 8, 9}) states.set(row, 0, true);
  Checkpoint checkpoint;
  const IsingHeldOut score =
      ising_held_out(states, {{0, 1, 2, 3, 4, 5, 6, 7}, {8, 9}}, {}, test_key(1), checkpoint);
  EXPECT_TRUE(score.converged);
  EXPECT_NEAR(score.cross_entropy.value, 2, 1e-9);
}

}  // namespace
}  // namespace abstrata

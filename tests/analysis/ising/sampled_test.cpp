#include <gtest/gtest.h>

#include <numbers>

#include "analysis/ising/enumeration.h"
#include "analysis/ising/fitting/exact_fit.h"
#include "analysis/ising/fitting/learning.h"
#include "analysis/ising/fitting/sampled_fit.h"
#include "analysis/ising/measures/measures.h"
#include "support/inputs.h"
#include "support/instruction_sets.h"
#include "support/interruptions.h"
#include "support/ising_models.h"
#include "system/threads.h"

namespace abstrata {
namespace {

IsingFit ising_fit_of(const BitMatrix& states, const IsingOptions& options = {}) {
  Checkpoint checkpoint;
  return fit_ising(states, options, 0, test_key(1), checkpoint);
}

std::vector<std::byte> bytes_of_fit(IsingFit fit) {
  Archive archive;
  archive(fit);
  return archive.bytes();
}

/// Twenty units, few enough that sums over all states can judge the sampling.
class SampledIsing : public testing::Test {
 protected:
  const IsingModel planted = random_ising_model(20, 0.9, 1);
  const BitMatrix rows = plain_gibbs_rows(planted, 20000, 1);
  const IsingTarget target{rows, 1};
  Checkpoint checkpoint;
};

TEST_F(SampledIsing, FitAndLogZAgreeWithTheExactOnes) {
  const IsingFit fit = fit_by_sampling(target, rows, {}, 0, test_key(1), checkpoint);
  EXPECT_TRUE(fit.check.converged());
  const IsingCheck exact = check_exactly(fit.model, target, 0, {});
  EXPECT_LT(exact.moment_error, 0.3);
  EXPECT_NEAR(fit.check.log_z.value, exact.log_z.value, 3 * fit.check.log_z.error);
  EXPECT_NEAR(fit.check.log_z_reverse.value, exact.log_z.value, 3 * fit.check.log_z_reverse.error);
  EXPECT_NEAR(fit.check.entropy.value, exact.entropy.value, 3 * fit.check.entropy.error);
  EXPECT_LT(wald_ratio(fit.model, fit_exactly(target, checkpoint), rows), 0.05);
}

TEST_F(SampledIsing, CheckMeasuresTheTrueErrorOfAWrongModel) {
  IsingModel wrong = planted;
  add_scaled(wrong.terms, 0.08, random_ising_model(20, 1, 2).terms);
  const IsingCheck exact = check_exactly(wrong, target, 0, {});
  const IsingCheck sampled = check_by_sampling(wrong, target, {target, rows}, rows,
                                               {128, 64, 10, 8}, 0, test_key(2), checkpoint);
  EXPECT_GT(exact.moment_error, 2);
  EXPECT_NEAR(sampled.moment_error, exact.moment_error, sampled.moment_noise);
  // 81,920 nearly independent rows check 20,000.
  EXPECT_NEAR(sampled.moment_noise, std::sqrt(20000.0 / 81920), 0.1);
  EXPECT_FALSE(sampled.converged());
}

TEST(SampledKPairwise, FitAndLogZAgreeWithTheExactOnes) {
  Random random(test_key(1));
  const IsingModel planted = with_count_terms(random_ising_model(20, 0.5, 1), 0.7);
  const BitMatrix rows = Enumeration(planted, std::vector<double>(20, 0.5)).draw(20000, random);
  const IsingTarget target(rows, 1, IsingFeatures::pairs_and_count);
  Checkpoint checkpoint;
  const IsingFit fit = fit_by_sampling(target, rows, {}, 0, test_key(1), checkpoint);
  EXPECT_TRUE(fit.check.converged());
  const IsingCheck exact = check_exactly(fit.model, target, 0, {});
  EXPECT_LT(exact.moment_error, 0.3);
  EXPECT_LT(exact.worst_moment, 1);
  EXPECT_NEAR(fit.check.log_z.value, exact.log_z.value, 3 * fit.check.log_z.error);
}

TEST(SampledIsingCheck, SeesAMissedPopulationRateThatNoPairShowsAndSteeringMendsIt) {
  const BitMatrix rows = random_bits(10000, 100, 0.03, 1);
  const IsingTarget target(rows, 1);
  const CollectiveModes modes(target, rows);
  Checkpoint checkpoint;
  const auto check = [&](const IsingModel& model) {
    return check_by_sampling(model, target, modes, rows, {128, 32, 16, 2}, 32768, test_key(1),
                             checkpoint);
  };
  IsingModel model = ising_fit_of(rows).model;
  for (size_t i = 0; i < 100; ++i) model.terms.pairs(i, i) -= 0.03;
  const IsingCheck quiet = check(model);
  EXPECT_LT(quiet.moment_error, 1);
  EXPECT_FALSE(quiet.converged());
  const IsingCheck mended = check(modes.steered(model, quiet.drawn, quiet.collective_misses));
  EXPECT_TRUE(mended.converged());
  const auto rate = [](const BitMatrix& states) {
    return static_cast<double>(count_ones(states.words())) / static_cast<double>(states.rows());
  };
  EXPECT_NEAR(rate(mended.drawn), rate(rows), 4 * std::sqrt(3.0 / 32768));
}

TEST(IsingFit, HasTheSameBitsOnEachInstructionSet) {
  const BitMatrix rows = noisy_copies(2000, 12, 0.2, 1);
  for (const IsingFeatures features : {IsingFeatures::pairs, IsingFeatures::pairs_and_count}) {
    const IsingTarget target(rows, 1, features);
    expect_same_on_each_instruction_set([&] {
      Checkpoint checkpoint;
      IsingModel model =
          learn_by_sampling(target, target.start(), {20, {2, 4, 2, 1}}, {}, checkpoint);
      const CollectiveModes modes(target, rows);
      const IsingCheck check =
          check_by_sampling(model, target, modes, rows, {16, 4, 2, 1}, 2048, {}, checkpoint);
      model = modes.steered(model, check.drawn, check.collective_misses);
      return std::pair(bytes_of_fit({model, check}),
                       bytes_of_fit(ising_fit_of(rows, {.features = features})));
    });
  }
}

TEST(SampledIsingCheck, DrawsRowsFromTheModel) {
  const IsingModel model = random_ising_model(7, 0.7, 2);
  const BitMatrix rows = plain_gibbs_rows(model, 1000, 1);
  Checkpoint checkpoint;
  const IsingTarget target(rows, 1);
  const IsingCheck check = check_by_sampling(model, target, {target, rows}, rows, {128, 16, 8, 8},
                                             32771, test_key(1), checkpoint);
  EXPECT_EQ(check.drawn.rows(), 32771);
  EXPECT_LT(chi_square_excess(check.drawn, PlainIsingSums(model).probabilities), 4);
}

TEST(SampledIsingCheck, ExposesAModeThatChainsStartedAtTheDataWouldNeverLeave) {
  // All 30 units on weighs e^6 times all off, and between them lies a barrier of over 40 nats.
  IsingModel model{{Matrix<double>(30, 30, 0.4)}};
  for (size_t i = 0; i < 30; ++i) model.terms.pairs(i, i) = 0.2 - 0.4 * 29 / 2;
  const BitMatrix rows = noisy_copies(2000, 30, 0.003, 1);
  Checkpoint checkpoint;
  const IsingTarget target(rows, 1);
  const IsingCheck check = check_by_sampling(model, target, {target, rows}, rows, {128, 128, 8, 2},
                                             0, test_key(1), checkpoint);
  EXPECT_GT(check.moment_error, 40);
}

TEST(SampledIsingFit, RecoversAPlantedModelOfSixtyUnits) {
  const IsingModel planted = random_ising_model(60, 0.5, 1);
  const BitMatrix rows = plain_gibbs_rows(planted, 30000, 1);
  const IsingFit fit = ising_fit_of(rows);
  EXPECT_TRUE(fit.check.converged());
  EXPECT_NEAR(wald_ratio(fit.model, planted, rows), 1, 4 * std::sqrt(2.0 / 1830));
}

TEST(SampledIsingFit, ConvergesOnFortyStronglyCorrelatedUnits) {
  // At the lower noise no chain ever crosses between the two modes.
  for (const double noise : {0.1, 0.05}) {
    const IsingFit fit = ising_fit_of(noisy_copies(3000, 40, noise, 1));
    EXPECT_TRUE(fit.check.converged()) << noise;
    EXPECT_TRUE(std::isfinite(fit.check.entropy.value));
  }
}

TEST(SampledIsingFit, ConvergesWithDuplicatedAndConstantColumns) {
  for (const size_t units : {12, 32}) {
    BitMatrix rows = random_bits(5000, units, 0.5, 1);
    for (size_t row = 0; row < rows.rows(); ++row) {
      rows.set(row, 1, rows(row, 0));
      rows.set(row, 4, false);
      rows.set(row, 7, true);
    }
    const IsingFit fit = ising_fit_of(rows);
    EXPECT_TRUE(fit.check.converged());
    const IsingParameters spins = parameters_for_spins(fit.model);
    EXPECT_THAT(spins.couplings(0, 1), testing::AllOf(testing::Gt(3), testing::Lt(5)));
    EXPECT_THAT(spins.couplings.row(4), testing::Each(0));
    EXPECT_NEAR(spins.fields[7], std::log(10001) / 2, 1e-9);
    // Three columns carry nothing, and each parameter fits half a nat of noise in all.
    const auto free = static_cast<double>(units - 3);
    EXPECT_NEAR(cross_entropy(fit, rows).value, free - free * (free + 1) / 4 / 5000 / std::log(2),
                0.02);
  }
}

TEST(SampledIsingFit, CutShortIsNotConverged) {
  const IsingFit fit = ising_fit_of(noisy_copies(5000, 30, 0.25, 1), {.budget = 0});
  EXPECT_GT(fit.check.moment_error, 5);
  EXPECT_FALSE(fit.check.converged());
}

TEST(IsingFit, HasTheSameBitsOnAnyNumberOfThreadsAndAfterInterruptions) {
  const size_t threads = thread_count();
  for (const size_t units : {21, 34}) {
    const BitMatrix rows = noisy_copies(2000, units, 0.1, 1);
    const auto compute = [&](Checkpoint& checkpoint) {
      return bytes_of_fit(fit_ising(rows, {.budget = 0.01}, 100, test_key(1), checkpoint));
    };
    set_thread_count(2);
    Checkpoint unstopped;
    const std::vector<std::byte> expected = compute(unstopped);
    set_thread_count(1);
    size_t stops = 0;
    EXPECT_TRUE(run_interrupted(2, stops, compute) == expected);
    EXPECT_GT(stops, 3);
  }
  set_thread_count(threads);
}

TEST_F(SampledIsing, TemperedLearningHasTheSameBitsAfterInterruptions) {
  const auto compute = [&](Checkpoint& attempt) {
    return learn_by_sampling(target, planted, {12, {32, 5}, true}, test_key(1), attempt);
  };
  size_t stops = 0;
  EXPECT_TRUE(run_interrupted(1, stops, compute) == compute(checkpoint));
  EXPECT_EQ(stops, 12 * 2);
}

TEST(IsingAnnealing, APopulationThatIsResampledOnTheWayFindsLogZWithinItsError) {
  const IsingModel model = random_ising_model(20, 3, 1);
  const std::vector<double> halves(20, 0.5);
  const double exact = Enumeration(model, halves).log_z() - 20 * std::numbers::ln2;
  const SpinTables tables = tables_of(model, halves);
  Checkpoint checkpoint;
  constexpr size_t trials = 200;
  double squares = 0;
  for (size_t trial = 0; trial < trials; ++trial) {
    const AnnealedChains annealed =
        anneal_population(tables, {16, 16}, test_key(trial), checkpoint);
    ASSERT_GT(std::ranges::count(annealed.log_weights, -INFINITY), 0);  // Families have died out.
    const Estimate found = log_mean_weight(annealed.log_weights);
    squares += std::pow((found.value - exact) / found.error, 2) / trials;
  }
  EXPECT_NEAR(squares, 1, 4 * std::sqrt(2.0 / trials));
}

TEST(SampledIsingFit, ConvergesOnOneHotColumnsWithRareClusters) {
  // Each of 8 attributes takes one of 4 values. Two clusters of 2% have values of their own.
  BitMatrix rows(1000, 32);
  Random random(test_key(1));
  for (size_t row = 0; row < rows.rows(); ++row) {
    for (size_t attribute = 0; attribute < 8; ++attribute) {
      const size_t value = row < 40 && attribute < 5 ? 2 + row / 20 : random.below(2);
      rows.set(row, 4 * attribute + value, true);
    }
  }
  for (size_t row = 0; row < 6; ++row) rows.set(row, 22 + row / 2 * 4 + row % 2, true);
  const IsingFit fit = ising_fit_of(rows);
  EXPECT_TRUE(fit.check.converged());
  const std::vector<size_t> ones = column_counts(fit.check.drawn);
  for (const size_t rare : {2, 3}) {
    EXPECT_NEAR(1.0 * ones[rare] / fit.check.drawn.rows(), 0.02, 3 * std::sqrt(0.02 / 1000));
  }
}

}  // namespace
}  // namespace abstrata

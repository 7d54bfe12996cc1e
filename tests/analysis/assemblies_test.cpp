#include "analysis/assemblies/assemblies.h"

#include "analysis/assemblies/population.h"
#include "analysis/assemblies/reactivation.h"
#include "support/interruptions.h"
#include "support/recordings.h"
#include "support/spectra.h"
#include "system/threads.h"

namespace abstrata {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

Assemblies assemblies_in(const Samples& activity, uint64_t seed = 0) {
  Checkpoint checkpoint;
  return find_assemblies(activity, 10, 19, test_key(seed), checkpoint);
}

Reactivation reactivation_in(const Samples& activity, const Matrix<double>& assemblies) {
  Checkpoint checkpoint;
  return measure_reactivation(activity, assemblies, checkpoint);
}

TEST(Assemblies, OverlappingOnesAreSeparatedWithAndWithoutSharedStates) {
  for (const double down : {0.0, 0.97}) {
    const SimulatedCells cells{.rate = 0.04, .down = down, .activations = 0.02};
    EXPECT_THAT(assemblies_in(cells.record(1)).members,
                testing::UnorderedElementsAre(cells.members(0), cells.members(1), cells.members(2),
                                              cells.members(3)));
  }
}

TEST(Assemblies, ThreeCellsOfEightInAShortRecordingAreNotTakenForThePopulation) {
  size_t found = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    BitMatrix activity = random_bits(200, 8, 0.2, seed);
    for (size_t bin = 0; bin < activity.rows(); bin += 7) {
      for (const size_t cell : {0, 1, 2}) activity.set(bin, cell, true);
    }
    found += assemblies_in(activity, seed).count() == 1 ? 1 : 0;
  }
  EXPECT_GE(found, 34);
}

TEST(Assemblies, WhatAllCellsShareIsNoAssemblyAndNoReactivation) {
  size_t invented = 0;
  size_t replayed = 0;
  size_t changed = 0;
  for (SimulatedCells cells :
       {SimulatedCells{.rate = 0.3, .gain = 0.6}, SimulatedCells{.down = 0.97, .uneven = true},
        SimulatedCells{.rate = 0.01, .down = 0.97}, SimulatedCells{.ripples = 0.02}}) {
    cells.cells = 32;
    cells.bins = 2000;
    cells.spacing = 8;
    const SimulatedCells calm{cells.cells, cells.bins, cells.rate};
    for (uint64_t seed = 0; seed < 15; ++seed) {
      const Samples activity = cells.record(seed);
      invented += assemblies_in(activity, seed).count();
      const Reactivation before = reactivation_in(calm.record(seed, 1), cells.weights());
      const Reactivation after = reactivation_in(activity, cells.weights());
      for (size_t k = 0; k < cells.assemblies; ++k) {
        replayed += p_value_of(after.excess[k]) < 0.05 ? 1 : 0;
        changed += change_between(before.excess[k], after.excess[k]).p_value < 0.05 ? 1 : 0;
      }
    }
  }
  // 5% of 60 and of 240, plus three standard deviations.
  EXPECT_LE(invented, 8);
  EXPECT_LE(replayed, 22);
  EXPECT_LE(changed, 22);
}

TEST(Assemblies, DriftsUnderSharedStatesAreNoAssembly) {
  const SimulatedCells cells{
      .cells = 40, .bins = 2000, .rate = 0.15, .gain = 0.5, .down = 0.97, .own = 0.6};
  size_t invented = 0;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    invented += assemblies_in(cells.record(seed), seed).count() > 0 ? 1 : 0;
  }
  EXPECT_LE(invented, 15);  // 5%, plus three standard deviations.
}

TEST(Assemblies, AStateThatFewCellsFollowUnevenlyIsNoReactivation) {
  const SimulatedCells cells{.cells = 32, .bins = 2000, .down = 0.97, .uneven = true, .spacing = 8};
  size_t replayed = 0;
  for (uint64_t seed = 100; seed < 200; ++seed) {
    for (const Excess& excess : reactivation_in(cells.record(seed), cells.weights()).excess) {
      replayed += p_value_of(excess) < 0.05 ? 1 : 0;
    }
  }
  EXPECT_LE(replayed, 33);  // 5% of 400, plus three standard deviations.
}

TEST(Assemblies, EqualReplayInSparseCellsIsNoChange) {
  const SimulatedCells cells{.rate = 0.01, .down = 0.97, .activations = 0.003};
  size_t changed = 0;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const Reactivation before = reactivation_in(cells.record(seed, 1), cells.weights());
    const Reactivation after = reactivation_in(cells.record(seed, 2), cells.weights());
    for (size_t k = 0; k < cells.assemblies; ++k) {
      changed += change_between(before.excess[k], after.excess[k]).p_value < 0.05 ? 1 : 0;
    }
  }
  EXPECT_LE(changed, 19);  // 5% of 200, plus three standard deviations.
}

TEST(Assemblies, RareReplayIsFoundAmongUpAndDownStates) {
  SimulatedCells cells{.rate = 0.04, .down = 0.97};
  const Reactivation before = reactivation_in(cells.record(1), cells.weights());
  cells.activations = 0.01;
  const Reactivation after = reactivation_in(cells.record(1, 1), cells.weights());
  for (size_t k = 0; k < cells.assemblies; ++k) {
    EXPECT_LT(p_value_of(after.excess[k]), 0.01);
    EXPECT_LT(change_between(before.excess[k], after.excess[k]).p_value, 0.01);
  }
}

TEST(Assemblies, ThePopulationsShareIsThatOfAPlantedFactor) {
  Matrix<double> activity = normal_samples(20000, 21, 1);
  for (size_t bin = 0; bin < activity.rows; ++bin) {
    for (size_t cell = 1; cell < 21; ++cell) activity(bin, cell) += activity(bin, 0) / 2;
    activity(bin, 0) = 0;
  }
  Checkpoint checkpoint;
  const Scaling scaling = scaling_of(activity, SecondMoment::correlation);
  EXPECT_NEAR(find_population_mode(activity, scaling, {}, checkpoint).share, 0.25 / 1.25, 0.007);
}

TEST(Assemblies, ReactivationOfTwoCellsIsWorkedOutByHand) {
  // The first two cells fire together, and have z = +-1. The third is silent.
  Matrix<double> activity(4, 3);
  activity.values = {1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0};
  Matrix<double> assembly(1, 3);
  assembly.values = {0.6, 0.48, 0.64};
  const Reactivation found = reactivation_in(activity, assembly);
  EXPECT_THAT(found.strength.values, testing::Each(DoubleNear(2 * 0.6 * 0.48, 1e-14)));
  EXPECT_THAT(found.raw.values, Pointwise(DoubleNear(1e-14), {1.08 * 1.08, 0.0, 1.08 * 1.08, 0.0}));
  EXPECT_NEAR(found.mean[0], 2 * 0.6 * 0.48, 1e-14);
  EXPECT_NEAR(found.raw_mean[0], 1.08 * 1.08 / 2, 1e-14);
}

TEST(Assemblies, PValuesAreStudentsAndWelchs) {
  EXPECT_NEAR(p_value_of({{2, 2}, 1}), 0.25, 1e-12);  // Cauchy's distribution.
  // Equal errors of one degree give two, for which P(|t| > 1) = 1 - 1 / sqrt 3.
  EXPECT_NEAR(change_between({{std::sqrt(2), 1}, 1}, {{0, 1}, 1}).p_value, 1 - 1 / std::sqrt(3),
              1e-12);
}

TEST(Assemblies, NothingReactivatesWhereNoCellVaries) {
  for (const Samples& activity : {Samples(BitMatrix(5, 3)), Samples(Matrix<float>(5, 3, 1))}) {
    const Reactivation found = reactivation_in(activity, normal_samples(1, 3, 1));
    EXPECT_THAT(found.mean, testing::ElementsAre(0));
    EXPECT_EQ(p_value_of(found.excess[0]), 1);
    EXPECT_EQ(change_between(found.excess[0], found.excess[0]).p_value, 1);
  }
}

TEST(Assemblies, TinyRecordingsGiveFiniteResults) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const Samples activity = random_bits(2 + seed % 11, 2 + seed % 13, 0.4, seed);
    if (scaling_of(activity, SecondMoment::correlation).kept.size() < 2) continue;
    const Assemblies found = assemblies_in(activity);
    EXPECT_TRUE(std::isfinite(dot_product(found.weights.values, found.weights.values))) << seed;
    const Matrix<double> weights = normal_samples(1, column_count(activity), seed);
    EXPECT_GE(p_value_of(reactivation_in(activity, weights).excess[0]), 0) << seed;
  }
}

TEST(Assemblies, MembersAreTheCellsThatStandOutOfTheNoiseWithEitherSign) {
  const std::vector weights{0.1, 0.6, 0.0, -0.7, 0.2};
  EXPECT_THAT(assembly_members(weights, 5, 0), testing::ElementsAre(1, 3, 4));
  EXPECT_THAT(assembly_members(weights, 5, 0.1), testing::ElementsAre(1, 3));
  EXPECT_THAT(assembly_members(weights, 5, 10), testing::ElementsAre(1, 3));
}

TEST(Assemblies, ThreadsAndInterruptionsChangeNoBit) {
  const SimulatedCells cells{.cells = 40, .bins = 1500, .gain = 0.5, .activations = 0.05};
  const BitMatrix bits = cells.record(1);
  for (const Samples& activity : {Samples(bits), Samples(samples_as<float>(bits))}) {
    const auto compute = [&](Checkpoint& checkpoint) {
      const Assemblies found = find_assemblies(activity, 10, 19, test_key(1), checkpoint);
      return std::pair(found.weights, found.own.null_tops);
    };
    Checkpoint never;
    set_thread_count(3);
    const auto whole = compute(never);
    set_thread_count(1);
    size_t stops = 0;
    EXPECT_EQ(run_interrupted(31, stops, compute), whole);
    EXPECT_GT(stops, 20);
    EXPECT_EQ(whole.first.rows, 4);
  }
}

}  // namespace
}  // namespace abstrata

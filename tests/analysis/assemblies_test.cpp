#include "analysis/assemblies/assemblies.h"

#include <numeric>

#include "support/interruptions.h"
#include "support/spectra.h"
#include "system/threads.h"

namespace abstrata {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(Assemblies, ReactivationOfTwoCellsIsWorkedOutByHand) {
  // The first two cells fire together, and have z = +-1. The third is silent.
  Matrix<double> activity(4, 3);
  activity.values = {1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0};
  Matrix<double> assembly(1, 3);
  assembly.values = {0.6, 0.48, 0.64};
  Checkpoint checkpoint;
  const Reactivation found = measure_reactivation(activity, assembly, 999, test_key(1), checkpoint);
  EXPECT_THAT(found.strength.values, testing::Each(DoubleNear(2 * 0.6 * 0.48, 1e-14)));
  EXPECT_THAT(found.raw.values, Pointwise(DoubleNear(1e-14), {1.08 * 1.08, 0.0, 1.08 * 1.08, 0.0}));
  EXPECT_NEAR(found.mean[0], 2 * 0.6 * 0.48, 1e-14);
  EXPECT_NEAR(found.raw_mean[0], 1.08 * 1.08 / 2, 1e-14);
  EXPECT_NEAR(found.p_value[0], 0.5, 0.05);  // Half of all shifts leave them in step.
}

TEST(Assemblies, CountsOfZeroAndOneReactivateAsBitsDoAndKeepTheirTies) {
  // So few spikes seldom meet, and most shifts give exactly the same mean.
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const BitMatrix bits =
        random_bits(seed % 2 == 0 ? 60 : 500, 4, seed % 4 < 2 ? 0.03 : 0.003, seed);
    const Matrix<double> assemblies = normal_samples(5, 4, seed);
    Checkpoint checkpoint;
    const Reactivation expected =
        measure_reactivation(bits, assemblies, 99, test_key(1), checkpoint);
    const Reactivation found =
        measure_reactivation(samples_as<float>(bits), assemblies, 99, test_key(1), checkpoint);
    EXPECT_THAT(found.shifted_means.values,
                Pointwise(DoubleNear(1e-6), expected.shifted_means.values));
    EXPECT_THAT(found.mean, Pointwise(DoubleNear(1e-6), expected.mean));
    EXPECT_EQ(found.p_value, expected.p_value);
  }
}

TEST(Assemblies, NothingReactivatesWhereNoCellVaries) {
  for (const Samples& activity : {Samples(BitMatrix(5, 3)), Samples(Matrix<float>(5, 3, 1))}) {
    Checkpoint checkpoint;
    const Reactivation found =
        measure_reactivation(activity, normal_samples(1, 3, 1), 19, test_key(1), checkpoint);
    EXPECT_THAT(found.mean, testing::ElementsAre(0));
    EXPECT_THAT(found.p_value, testing::ElementsAre(1));
  }
}

TEST(Assemblies, MembersAreTheHeavyCellsOfEitherSign) {
  EXPECT_THAT(assembly_members(std::vector{0.1, 0.6, 0.0, -0.7, 0.37}, 4),
              testing::ElementsAre(3, 1));
  EXPECT_THAT(assembly_members(std::vector{std::sqrt(0.5), 1 / std::sqrt(2.0)}, 2),
              testing::SizeIs(2));
}

TEST(Assemblies, TheMeanIsThatOfTheTraceAndSurvivesInterruptions) {
  const Samples activity = random_bits(700, 9, 0.2, 1);
  const Matrix<double> assemblies = normal_samples(1, 9, 2);
  const auto compute = [&](Checkpoint& checkpoint) {
    return measure_reactivation(activity, assemblies, 19, test_key(1), checkpoint);
  };
  Checkpoint never;
  set_thread_count(3);
  const Reactivation whole = compute(never);
  const std::vector<double>& trace = whole.strength.values;
  EXPECT_NEAR(std::accumulate(trace.begin(), trace.end(), 0.0) / 700, whole.mean[0], 1e-12);
  size_t stops = 0;
  set_thread_count(1);
  const Reactivation resumed = run_interrupted(2, stops, compute);
  EXPECT_EQ(stops, 9);
  EXPECT_EQ(resumed.shifted_means.values, whole.shifted_means.values);
  EXPECT_EQ(resumed.mean, whole.mean);
}

}  // namespace
}  // namespace abstrata

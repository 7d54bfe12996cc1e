#include "analysis/assemblies.h"

#include <numeric>

#include "support/interruptions.h"
#include "support/spectra.h"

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
  const Reactivation whole = compute(never);
  const std::vector<double>& trace = whole.strength.values;
  EXPECT_NEAR(std::accumulate(trace.begin(), trace.end(), 0.0) / 700, whole.mean[0], 1e-12);
  size_t stops = 0;
  const Reactivation resumed = run_interrupted(2, stops, compute);
  EXPECT_EQ(stops, 9);
  EXPECT_EQ(resumed.shifted_means.values, whole.shifted_means.values);
  EXPECT_EQ(resumed.mean, whole.mean);
}

}  // namespace
}  // namespace abstrata

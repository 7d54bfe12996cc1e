#include "analysis/spectrum/priors.h"

#include "analysis/algebra/vectors.h"
#include "support/interruptions.h"
#include "support/spectra.h"

namespace abstrata {
namespace {

struct MeanOverlaps {
  double plain = 0;
  double best_column = 0;  ///< That of the largest entry, the most that one column can have.
  double prior = 0;
};

/// Squared overlaps at s = 0.5, where the transition is at r = 0.25.
MeanOverlaps overlaps_past_the_transition(Prior prior, PlantedKind kind, size_t entries, double r) {
  constexpr size_t seeds = 5;
  MeanOverlaps mean;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const PlantedCase planted(kind, entries, 1000, r, spike_potential(0.5), seed);
    const Samples samples = planted.samples;
    Checkpoint checkpoint;
    const PriorComponent found = top_component_under(samples, {prior}, test_key(seed), checkpoint);
    const Spectrum plain = spectrum_of(samples, {1, 0}, SecondMoment::covariance);
    mean.prior += squared_overlap(found.component, planted.direction) / seeds;
    mean.plain += squared_overlap(plain.components.row(0), planted.direction) / seeds;
    const double largest = std::ranges::max(planted.direction, {}, [](double x) { return x * x; });
    mean.best_column += largest * largest / seeds;
  }
  return mean;
}

TEST(Priors, NonNegativityFindsADirectionThatPlainPcaMisses) {
  const MeanOverlaps mean =
      overlaps_past_the_transition(Prior::non_negative, PlantedKind::non_negative, 10, 0.35);
  EXPECT_LT(mean.plain, 0.08);
  EXPECT_GT(mean.prior, 0.1);  // An independent computation of this case gave 0.17.
}

TEST(Priors, SparsityFindsADirectionThatPlainPcaMisses) {
  const MeanOverlaps mean =
      overlaps_past_the_transition(Prior::sparse, PlantedKind::sparse, 10, 0.35);
  EXPECT_LT(mean.plain, 0.08);
  EXPECT_GT(mean.prior, 0.7);
}

TEST(Priors, LargeEntriesFindMoreThanPlainPcaOrAnySingleColumn) {
  const MeanOverlaps mean =
      overlaps_past_the_transition(Prior::large_entries, PlantedKind::large_entries, 2, 0.35);
  EXPECT_LT(mean.plain, 0.08);
  EXPECT_GT(mean.prior, mean.best_column);
}

TEST(Priors, InTwoColumnsEachReachesTheMaximumOfAGridSearch) {
  // The covariance is [1.2, -0.6; -0.6, 0.8].
  Matrix<double> samples(4, 2);
  const double x = std::sqrt(1.2);
  const double y = std::sqrt(0.5);
  samples.values = {x, -0.6 / x + y, x, -0.6 / x - y, -x, 0.6 / x + y, -x, 0.6 / x - y};
  for (const Prior prior : {Prior::non_negative, Prior::sparse, Prior::large_entries}) {
    const auto objective = [prior](double a, double b) {
      const double variance = 1.2 * a * a - 1.2 * a * b + 0.8 * b * b;
      if (prior == Prior::non_negative) return a < 0 || b < 0 ? 0 : variance;
      return variance + 0.5 * (prior == Prior::sparse ? -std::abs(a) - std::abs(b)
                                                      : a * a * a * a + b * b * b * b);
    };
    double best = 0;
    for (int i = 0; i < 31416; ++i)
      best = std::max(best, objective(std::cos(i * 1e-4), std::sin(i * 1e-4)));
    Checkpoint checkpoint;
    const std::vector<double> found =
        top_component_under(samples, {prior, 0.5}, test_key(1), checkpoint).component;
    EXPECT_NEAR(objective(found[0], found[1]), best, 1e-7);
  }
}

TEST(Priors, ChoosingTheStrengthAndGivingItLeadToTheSameFit) {
  Matrix<double> samples =
      PlantedCase(PlantedKind::sparse, 3, 40, 0.2, spike_potential(1), 1).samples;
  for (size_t row = 0; row < samples.rows; ++row) samples(row, 5) = 2;
  Checkpoint checkpoint;
  const PriorComponent chosen =
      top_component_under(samples, {Prior::sparse}, test_key(1), checkpoint);
  const PriorComponent given =
      top_component_under(samples, {Prior::sparse, chosen.strength}, test_key(1), checkpoint);
  EXPECT_NEAR(chosen.variance, given.variance, 1e-12);
  EXPECT_THAT(chosen.component, testing::Pointwise(testing::DoubleNear(1e-10), given.component));
}

TEST(Priors, AnInterruptedFitHasTheSameBits) {
  const Samples samples =
      PlantedCase(PlantedKind::sparse, 3, 30, 0.1, spike_potential(1), 1).samples;
  for (const Prior prior : {Prior::non_negative, Prior::sparse, Prior::large_entries}) {
    const auto compute = [&](Checkpoint& checkpoint) {
      PriorComponent found = top_component_under(samples, {prior}, test_key(1), checkpoint);
      Archive archive;
      archive(found);
      return archive.bytes();
    };
    Checkpoint never;
    size_t stops = 0;
    EXPECT_TRUE(run_interrupted(3, stops, compute) == compute(never));
    EXPECT_GT(stops, 5);
  }
}

}  // namespace
}  // namespace abstrata

#include "analysis/planted/direction.h"

#include <numbers>

#include "analysis/algebra/vectors.h"
#include "analysis/spectrum/theory.h"
#include "kernels/floats/dense.h"
#include "support/interruptions.h"
#include "support/spectra.h"

namespace abstrata {
namespace {

double potential_energy(const Matrix<double>& samples, Potential v,
                        std::span<const double> direction) {
  double energy = 0;
  for (size_t row = 0; row < samples.rows; ++row) {
    const double x = dot_product(samples.row(row), direction);
    energy += v.a * x + v.b * x * x + v.c * std::abs(x);
  }
  return energy;
}

TEST(Direction, ThePlantedDistributionHasItsClosedFormMoments) {
  EXPECT_NEAR(spike_strength_of(spike_potential(0.5)), 0.5, 1e-9);
  // With a = 1 and b = 1/2 it is normal, with mean -1/2 and variance 1/2.
  Checkpoint checkpoint;
  const Matrix<double> samples =
      planted_samples(std::vector{1.0}, {1, 0.5, 0}, 40000, test_key(1), checkpoint);
  const Scaling scaling = scaling_of(samples, SecondMoment::covariance);
  EXPECT_NEAR(scaling.origin[0] + scaling.offset[0], -0.5, 0.011);
  EXPECT_NEAR(scaling.unit * scaling.unit, 0.5, 0.011);
  // With c = -1, |x| is N(1, 1) cut off at 0, whose mean square is 2 + phi(1) / Phi(1).
  EXPECT_NEAR(spike_strength_of({.c = -1}), 1.2875999709, 1e-6);
}

TEST(Direction, TheMostLikelyIsPcaUnderASpikeAndTheMeanUnderASlope) {
  Checkpoint checkpoint;
  PlantedCase spiked(PlantedKind::dense, 0, 100, 0.1, spike_potential(1), 1);
  // PCA centres the rows, so give them the mean 0.
  for (size_t i = 0; i < spiked.samples.values.size(); ++i) {
    if (i / 100 % 2 == 1) spiked.samples.values[i] = -spiked.samples.values[i - 100];
  }
  const Spectrum plain = spectrum_of(spiked.samples, {1, 0}, SecondMoment::covariance);
  EXPECT_GT(squared_overlap(most_likely_direction(spiked.samples, spike_potential(1), checkpoint),
                            plain.components.row(0)),
            1 - 1e-8);
  // The mean row has the squared overlap a^2 / (a^2 + r), where PCA sees nothing.
  const PlantedCase shifted(PlantedKind::dense, 0, 400, 0.5, {.a = 1}, 1);
  EXPECT_NEAR(
      dot_product(most_likely_direction(shifted.samples, {.a = 1}, checkpoint), shifted.direction),
      std::sqrt(1 / 1.5), 0.05);
}

TEST(Direction, OnACircleBothTemperaturesMatchQuadrature) {
  const Potential potential{0.3, -0.1, 0.6};
  const Matrix<double> samples = normal_samples(12, 2, 2);
  double least = HUGE_VAL;
  double total = 0;
  double mean = 0;
  double square = 0;
  for (int i = 0; i < 20000; ++i) {
    const std::vector<double> direction{std::cos(i * std::numbers::pi / 1e4),
                                        std::sin(i * std::numbers::pi / 1e4)};
    const double energy = potential_energy(samples, potential, direction);
    least = std::min(least, energy);
    total += std::exp(-energy);
    mean += std::exp(-energy) * direction[0];
    square += std::exp(-energy) * direction[0] * direction[0];
  }
  Checkpoint checkpoint;
  EXPECT_NEAR(
      potential_energy(samples, potential, most_likely_direction(samples, potential, checkpoint)),
      least, 1e-3);
  const Matrix<double> draws =
      posterior_directions(samples, potential, 20000, test_key(1), checkpoint);
  const Scaling moments = scaling_of(draws, SecondMoment::correlation);
  const double drawn_mean = moments.origin[0] + moments.offset[0];
  EXPECT_NEAR(drawn_mean, mean / total, 0.03);
  EXPECT_NEAR(drawn_mean * drawn_mean + std::pow(moments.scale[0], -2), square / total, 0.015);
}

TEST(Direction, PosteriorDrawsUnderASpikeHaveTheSquareOfPcasOverlap) {
  constexpr size_t seeds = 6;
  double overlap = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const PlantedCase planted(PlantedKind::dense, 0, 200, 0.2, spike_potential(1), seed);
    Checkpoint checkpoint;
    const Matrix<double> draws =
        posterior_directions(planted.samples, spike_potential(1), 60, test_key(seed), checkpoint);
    for (size_t i = 0; i < draws.rows; ++i)
      overlap += squared_overlap(draws.row(i), planted.direction) / (seeds * draws.rows);
  }
  EXPECT_NEAR(overlap, std::pow(spiked_overlap(1, 0.2), 2), 0.07);  // One seed varies by 0.055.
}

TEST(Direction, AnInterruptedChainHasTheSameBits) {
  const Potential potential{0.2, 0.1, -1};
  const PlantedCase planted(PlantedKind::dense, 0, 10, 0.1, potential, 1);
  const auto compute = [&](Checkpoint& checkpoint) {
    return posterior_directions(planted.samples, potential, 20, test_key(1), checkpoint);
  };
  Checkpoint never;
  size_t stops = 0;
  EXPECT_TRUE(run_interrupted(3, stops, compute) == compute(never));
  EXPECT_GT(stops, 10);

  // Once asked to, it also stops within a move.
  EXPECT_TRUE(run_interrupted(13, stops, compute, true) == compute(never));
  EXPECT_GE(stops, 30);
}

}  // namespace
}  // namespace abstrata

#include "analysis/spectrum/theory.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "analysis/algebra/vectors.h"
#include "support/spectra.h"

namespace abstrata {
namespace {

TEST(RandomMatrices, TheShareIsTheIntegralOfTheDensityAndThePeak) {
  for (const double r : {0.1, 0.8, 4.0}) {
    constexpr int steps = 20000;
    const double step = (upper_edge(r) - lower_edge(r)) / steps;
    double integral = r > 1 ? 1 - 1 / r : 0;
    for (int i = 0; i < steps; ++i) {
      ASSERT_NEAR(marchenko_pastur_share(lower_edge(r) + i * step, r), integral, 1e-4);
      integral += step * marchenko_pastur_density(lower_edge(r) + (i + 0.5) * step, r);
    }
    EXPECT_NEAR(integral, 1, 1e-4);
  }
  EXPECT_NEAR(marchenko_pastur_share(2, 1), 0.5 + 1 / std::acos(-1.0), 1e-14);
}

RC_GTEST_PROP(RandomMatrices, TheStrengthInvertsTheEigenvalue, (uint16_t noise, uint16_t excess)) {
  const double r = (noise + 1) / 1e4;
  const double s = std::sqrt(r) + (excess + 1) / 1e3;
  RC_ASSERT(std::abs(spiked_strength(spiked_eigenvalue(s, r), r) - s) < 1e-9);
}

TEST(RandomMatrices, NoiseFollowsMarchenkoPastur) {
  constexpr size_t columns = 400;
  for (const double r : {0.1, 0.8, 4.0}) {
    const auto rows = static_cast<size_t>(columns / r);
    for (const Samples& noise :
         {Samples(normal_samples(rows, columns, 1)), Samples(random_bits(rows, columns, 0.5, 1))}) {
      const Spectrum spectrum = spectrum_of(noise);
      // Each eigenvalue lies within a few places of its own, and the top within a few percent.
      for (size_t i = 0; i < std::min(rows - 1, columns); ++i) {
        ASSERT_NEAR(columns * (1 - marchenko_pastur_share(spectrum.eigenvalues[i], r)), i + 0.5, 4)
            << r;
      }
      EXPECT_NEAR(spectrum.eigenvalues[0] / upper_edge(r), 1, 0.05);
      EXPECT_EQ(std::ranges::count(spectrum.eigenvalues, 0.0), r > 1 ? columns - rows + 1 : 0);
      EXPECT_TRUE(fit_spiked_model(spectrum).bulk_fits);
    }
  }
}

TEST(RandomMatrices, TheTopEigenvalueAndOverlapFollowTheoryOnBothSidesOfTheTransition) {
  constexpr size_t seeds = 8;
  constexpr double s = 1;
  for (const double r : {0.2, 0.5, 2.0, 4.0}) {
    double top = 0;
    double overlap = 0;
    for (uint64_t seed = 0; seed < seeds; ++seed) {
      const PlantedCase planted(PlantedKind::dense, 0, 400, r, spike_potential(s), seed);
      const Spectrum spectrum = spectrum_of(planted.samples, {1, 0}, SecondMoment::covariance);
      top += spectrum.eigenvalues[0] / seeds;
      overlap += squared_overlap(spectrum.components.row(0), planted.direction) / seeds;
    }
    // One draw varies by 3% and 0.06.
    EXPECT_NEAR(top / spiked_eigenvalue(s, r), 1, 0.035) << r;
    EXPECT_NEAR(overlap, spiked_overlap(s, r), 0.065) << r;
  }
}

TEST(RandomMatrices, TheFitRecoversAStrengthThatHoldsMuchOfTheVariance) {
  const PlantedCase planted(PlantedKind::sparse, 100, 100, 0.05, spike_potential(30), 1);
  const Spectrum spectrum = spectrum_of(planted.samples, {});
  const SpikedFit fit = fit_spiked_model(spectrum);
  ASSERT_EQ(fit.strengths.size(), 1);
  EXPECT_NEAR(fit.strengths[0], 30, 3 * 31 * std::sqrt(2.0 / 2000));
  EXPECT_NEAR(fit.overlaps[0], squared_overlap(spectrum.components.row(0), planted.direction),
              0.002);
  EXPECT_TRUE(fit.bulk_fits);
}

TEST(RandomMatrices, NoiseOfUnequalVariancesIsNotTakenForMarchenkoPastur) {
  Matrix<double> samples = normal_samples(1000, 100, 1);
  for (size_t i = 0; i < samples.values.size(); i += 2) samples.values[i] *= 2;
  EXPECT_FALSE(fit_spiked_model(spectrum_of(samples, {0, 19}, SecondMoment::covariance)).bulk_fits);
}

}  // namespace
}  // namespace abstrata

#include "analysis/hfm/model.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace abstrata {
namespace {

HfmMoments enumerate_hfm(const Hfm& model) {
  long double z = 0;
  long double first = 0;
  long double second = 0;
  for (size_t state = 0; state < size_t{1} << model.n; ++state) {
    const long double energy = std::max<size_t>(std::bit_width(state), model.k) - model.k;
    const long double weight = std::exp(-model.g * energy);
    z += weight;
    first += weight * energy;
    second += weight * energy * energy;
  }
  return {static_cast<double>(std::log(z)), static_cast<double>(first / z),
          static_cast<double>(second / z - first * first / z / z)};
}

TEST(HfmModel, GivesTheReferenceValues) {
  const auto expect = [](const Hfm& model, double log_z, double mean) {
    EXPECT_NEAR(hfm_moments(model).log_z, log_z, 1e-9) << model.n;
    EXPECT_NEAR(hfm_moments(model).mean, mean, 1e-9) << model.n;
  };
  expect({10, 0, 0.5}, 2.8789065556, 6.6080699219);
  expect({10, 3, 1.1}, 2.7411650545, 1.2396256939);
  expect({500, 0, std::numbers::ln2}, 5.5254529391, 249.5019920319);
  expect({4096, 0, 0.05}, 2634.3834837600, 4094.8919162341);
}

TEST(HfmModel, AgreesWithEnumerationAtAndAwayFromTheCriticalPoint) {
  for (const double offset :
       {-12., -1., -0.0071, -0.007, -1e-9, 0., 1e-13, 1e-4, 0.06, 0.07, 15.}) {
    for (const size_t k : {0, 3, 8}) {
      const Hfm model{9, k, std::numbers::ln2 + offset};
      const HfmMoments expected = enumerate_hfm(model);
      const HfmMoments found = hfm_moments(model);
      EXPECT_NEAR(found.log_z, expected.log_z, 1e-12) << offset;
      EXPECT_NEAR(found.mean / expected.mean, 1, 1e-11) << offset;
      EXPECT_NEAR(found.variance / expected.variance, 1, 1e-8) << offset;
    }
  }
}

TEST(HfmModel, FitsItsOwnLevelsAtThousandsOfUnits) {
  for (const Hfm& model :
       {Hfm{4096, 0, 0.05}, Hfm{4096, 0, 0.6931}, Hfm{4096, 7, 2}, Hfm{3, 0, -2}}) {
    LevelCounts levels;
    for (const double p : level_probabilities(model)) levels.push_back(std::llround(p * 1e12));
    EXPECT_NEAR(std::reduce(levels.begin(), levels.end()), 1e12, 5000);
    const HfmFit fit = fit_each_k(levels)[model.k];
    EXPECT_NEAR(fit.model.g, model.g, 1e-7);
    double energy = 0;
    for (size_t level = model.k; level <= model.n; ++level) {
      energy += static_cast<double>((level - model.k) * levels[level]);
    }
    energy /= static_cast<double>(std::reduce(levels.begin(), levels.end()));
    EXPECT_NEAR(fit.cross_entropy,
                (model.g * energy + hfm_moments(model).log_z) / std::numbers::ln2, 1e-9);
  }
}

TEST(HfmModel, DeltaGCountsStandardErrors) {
  const HfmFit fit = fit_each_k({10, 20, 30, 40})[0];
  const double variance = enumerate_hfm(fit.model).variance;
  EXPECT_NEAR(enumerate_hfm(fit.model).mean, 2, 1e-12);
  EXPECT_NEAR(fit.delta_g(), (fit.model.g - std::numbers::ln2) * std::sqrt(100 * variance), 1e-9);
}

TEST(HfmModel, RowsAllAtOneEndLeaveGFiniteButUnidentified) {
  const HfmFit lowest = fit_each_k({50, 0, 0, 0})[0];
  const HfmFit highest = fit_each_k({0, 0, 0, 50})[0];
  EXPECT_EQ(lowest.cross_entropy, 0);
  EXPECT_EQ(highest.cross_entropy, 2);
  for (const HfmFit& fit : {lowest, highest}) {
    EXPECT_FALSE(fit.g_identified);
    EXPECT_TRUE(std::isfinite(fit.delta_g()));
  }
}

TEST(HfmModel, KTakesAHundredRowsUpToTheNextLevel) {
  const std::vector<HfmFit> fits = fit_each_k({49, 50, 1, 1000});
  EXPECT_FALSE(fits[0].k_identified);
  EXPECT_TRUE(fits[1].k_identified);
}

TEST(HfmModel, OfEquallyGoodKTheLeastIsBest) {
  EXPECT_EQ(best_fit(fit_each_k({100, 100, 200, 400, 800})).model.k, 0);
}

}  // namespace
}  // namespace abstrata

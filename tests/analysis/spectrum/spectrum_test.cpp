#include "analysis/spectrum/spectrum.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "analysis/scores/products.h"
#include "kernels/floats/dense.h"
#include "kernels/instruction_set.h"
#include "support/interruptions.h"
#include "support/spectra.h"
#include "system/threads.h"

namespace abstrata {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

RC_GTEST_PROP(Spectrum, AnyShapeAndTypeGivesEigenpairsOfTheNaiveMatrix,
              (uint64_t seed, bool covariance)) {
  Random random(test_key(seed));
  const size_t rows = 2 + random.below(random.bernoulli(0.5) ? 60 : 450);
  const size_t columns = 1 + random.below(rows < 60 ? 260 : 70);
  const BitMatrix bits = random_bits(rows, columns, std::pow(random.uniform(), 3), seed);
  const SecondMoment moment = covariance ? SecondMoment::covariance : SecondMoment::correlation;
  const Matrix<double> naive = naive_second_moments(bits, moment);
  const Scaling scaling = scaling_of(bits, moment);
  RC_PRE(!scaling.kept.empty());
  const double unit = scaling.unit * scaling.unit;
  for (const Samples& samples :
       {Samples(bits), Samples(samples_as<float>(bits)), Samples(samples_as<double>(bits))}) {
    const double tolerance = std::holds_alternative<Matrix<float>>(samples) ? 1e-3 : 1e-9;
    const Spectrum spectrum = spectrum_of(samples, {.components = 5, .shuffles = 0}, moment);
    RC_ASSERT(spectrum.eigenvalues.size() == scaling.kept.size());
    const double squares = dot_product(spectrum.eigenvalues, spectrum.eigenvalues) * unit * unit;
    RC_ASSERT(std::abs(squares / dot_product(naive.values, naive.values) - 1) < tolerance);
    RC_ASSERT(spectrum.components.rows > size_t{0});
    for (size_t k = 0; k < spectrum.components.rows; ++k) {
      const std::span<const double> component = spectrum.components.row(k);
      RC_ASSERT(std::abs(dot_product(component, component) - 1) < 1e-12);
      for (size_t i = 0; i < columns; ++i) {
        const double expected = spectrum.eigenvalues[k] * unit * component[i];
        RC_ASSERT(std::abs(dot_product(naive.row(i), component) - expected) < tolerance);
      }
    }
  }
}

TEST(Spectrum, AConstantColumnIsMaskedAndChangesNothing) {
  Matrix<double> samples = normal_samples(50, 3, 1);
  for (size_t row = 0; row < samples.rows; ++row) samples(row, 1) = 0.1;
  EXPECT_THAT(scaling_of(samples, SecondMoment::correlation).constant_columns(), ElementsAre(1));
  const double correlation =
      std::abs(naive_second_moments(samples, SecondMoment::correlation)(0, 2));
  const Spectrum spectrum = spectrum_of(samples);
  EXPECT_THAT(spectrum.eigenvalues,
              Pointwise(DoubleNear(1e-14), {1 + correlation, 1 - correlation}));
  EXPECT_EQ(spectrum.components(0, 1), 0);
  EXPECT_DOUBLE_EQ(spectrum.noise_level(), 2.0 / 50);
}

TEST(Spectrum, AColumnThatVariesOnlyInItsLastBitsIsConstant) {
  Matrix<double> doubles = normal_samples(100, 4, 1);
  Matrix<float> floats = samples_as<float>(doubles);
  for (size_t row = 0; row < doubles.rows; ++row) {
    doubles(row, 1) = (0.3 + doubles(row, 0)) - doubles(row, 0);
    floats(row, 1) = (3 + floats(row, 0)) - floats(row, 0);
    doubles(row, 2) *= 1e-20;  // Small is not constant.
    floats(row, 2) *= 1e-20F;
  }
  for (const Samples& samples : {Samples(doubles), Samples(floats)}) {
    EXPECT_EQ(scaling_of(samples, SecondMoment::correlation).constant_columns(),
              std::vector<size_t>{1});
  }
}

TEST(Spectrum, AHugeMeanWithASmallVarianceLosesNoDigits) {
  const BitMatrix bits = random_bits(3000, 6, 0.3, 2);
  Matrix<double> doubles = samples_as<double>(bits);
  Matrix<float> floats = samples_as<float>(bits);
  for (size_t row = 0; row < bits.rows(); ++row) {
    doubles(row, 2) += 1e15;
    floats(row, 2) += 1e7F;
  }
  for (const SecondMoment moment : {SecondMoment::correlation, SecondMoment::covariance}) {
    const std::vector<double> expected = spectrum_of(bits, {.shuffles = 0}, moment).eigenvalues;
    EXPECT_THAT(spectrum_of(doubles, {.shuffles = 0}, moment).eigenvalues,
                Pointwise(DoubleNear(1e-12), expected));
    EXPECT_THAT(spectrum_of(floats, {.shuffles = 0}, moment).eigenvalues,
                Pointwise(DoubleNear(1e-5), expected));
  }
}

TEST(Spectrum, CorrelationsDoNotDependOnUnitsWhoseSquaresOverflow) {
  Matrix<double> samples = normal_samples(40, 3, 3);
  const std::vector<double> expected = spectrum_of(samples).eigenvalues;
  for (size_t row = 0; row < samples.rows; ++row) {
    samples(row, 0) *= 1e200;
    samples(row, 1) *= 1e-200;
  }
  EXPECT_THAT(spectrum_of(samples).eigenvalues, Pointwise(DoubleNear(1e-12), expected));
  EXPECT_THAT(refusal([&] { scaling_of(samples, SecondMoment::covariance); }),
              testing::HasSubstr("Change their unit"));
}

TEST(Spectrum, CountsOfManyRowsDoNotOverflow) {
  // Products of these counts pass 2^32. The columns differ in a tenth of the rows.
  for (const size_t rows : {60'000, 200'000}) {
    BitMatrix bits(rows, 2);
    for (size_t row = 0; row < rows; ++row) {
      bits.set(row, 0, row % 10 != 0);
      bits.set(row, 1, row % 10 > 1);
    }
    EXPECT_NEAR(spectrum_of(bits).eigenvalues[0], 1 + 2.0 / 3, 1e-12);
  }
}

TEST(Spectrum, OneColumnHasNoSignal) {
  const Spectrum spectrum = spectrum_of(normal_samples(30, 1, 4), {});
  EXPECT_NEAR(spectrum.eigenvalues.at(0), 1, 1e-14);
  EXPECT_EQ(spectrum.count_above(spectrum.threshold()), 0);
}

TEST(Spectrum, RoundingInSinglePrecisionMakesNoSignalOfOneColumn) {
  for (size_t peaks = 1; peaks < 20; ++peaks) {
    Matrix<float> column(190, 1, 0.3F);
    std::fill_n(column.values.begin(), peaks, 7.7F);
    const Spectrum spectrum = spectrum_of(column, {.shuffles = 19});
    EXPECT_NEAR(spectrum.eigenvalues.at(0), 1, 1e-14);
    EXPECT_THAT(spectrum.null_tops, testing::Each(DoubleNear(1, 1e-14)));
  }
}

TEST(Spectrum, TheTopComponentAloneIsThatOfTheWholeSpectrum) {
  for (const Samples& samples :
       {Samples(normal_samples(400, 150, 8)), Samples(normal_samples(150, 400, 8))}) {
    const Spectrum whole = spectrum_of(samples);
    Checkpoint checkpoint;
    const Eigenpairs top =
        top_component(samples, scaling_of(samples, SecondMoment::correlation), checkpoint);
    EXPECT_NEAR(top.values.at(0), whole.eigenvalues[0], 1e-12);
    const std::span<const double> first = whole.components.row(0);
    EXPECT_THAT(top.vectors.values,
                Pointwise(DoubleNear(1e-7), std::vector(first.begin(), first.end())));
  }
}

TEST(Spectrum, ProjectionsHaveTheEigenvaluesAsVariances) {
  for (const Samples& samples :
       {Samples(random_bits(300, 70, 0.2, 5)), Samples(normal_samples(20, 600, 5))}) {
    const Spectrum spectrum = spectrum_of(samples);
    Checkpoint checkpoint;
    const Matrix<double> moments =
        naive_second_moments(project_scores(samples, scaling_of(samples, SecondMoment::correlation),
                                            spectrum.components, 2, checkpoint),
                             SecondMoment::covariance);
    EXPECT_THAT(moments.values, Pointwise(DoubleNear(1e-10), {spectrum.eigenvalues[0], 0.0, 0.0,
                                                              spectrum.eigenvalues[1]}));
  }
}

TEST(Spectrum, ThePrecisionIsStationaryUnderItsPenaltyEvenWithFewRows) {
  Matrix<double> samples = normal_samples(12, 30, 6);
  for (double& value : samples.values) value *= 3;
  constexpr double penalty = 0.7;
  Checkpoint checkpoint;
  const Matrix<double> t = regularised_precision(
      samples, scaling_of(samples, SecondMoment::covariance), penalty, checkpoint);
  // The gradient vanishes where the inverse of t is C + 2 penalty t / rows.
  Matrix<double> inverse = naive_second_moments(samples, SecondMoment::covariance);
  add_multiple(2 * penalty / 12, t.values, inverse.values);
  for (size_t i = 0; i < t.rows; ++i) {
    EXPECT_GT(t(i, i), 0);
    for (size_t j = 0; j < t.rows; ++j)
      EXPECT_NEAR(dot_product(t.row(i), inverse.row(j)), i == j ? 1 : 0, 1e-10);
  }
}

std::vector<std::byte> spectrum_bytes(const Samples& samples, Checkpoint& checkpoint) {
  const Scaling scaling = scaling_of(samples, SecondMoment::correlation);
  Spectrum spectrum;
  const auto tracked = checkpoint.track("test", spectrum);
  if (spectrum.rows == 0)
    spectrum = measure_spectrum(samples, scaling, {.shuffles = 19}, test_key(1), checkpoint);
  Matrix<double> precision = regularised_precision(samples, scaling, 1, checkpoint);
  Archive archive;
  archive(spectrum, precision);
  return archive.bytes();
}

TEST(Spectrum, InterruptionsThreadsAndVectorWidthChangeNoBit) {
  for (const Samples& samples :
       {Samples(random_bits(500, 70, 0.3, 7)), Samples(normal_samples(30, 200, 7)),
        Samples(samples_as<float>(normal_samples(400, 60, 7)))}) {
    const auto compute = [&](Checkpoint& checkpoint) {
      return spectrum_bytes(samples, checkpoint);
    };
    Checkpoint never;
    set_thread_count(1);
    const std::vector<std::byte> expected = compute(never);
    size_t stops = 0;
    EXPECT_TRUE(run_interrupted(5, stops, compute) == expected);
    EXPECT_GT(stops, 50);
    set_thread_count(3);
    limit_instruction_set("avx2");
    EXPECT_TRUE(compute(never) == expected);
    set_thread_count(1);
    limit_instruction_set("portable");
    const std::vector<double> portable = spectrum_of(samples).eigenvalues;
    limit_instruction_set("avx512");
    EXPECT_THAT(portable, Pointwise(DoubleNear(1e-5), spectrum_of(samples).eigenvalues));
  }
}

}  // namespace
}  // namespace abstrata

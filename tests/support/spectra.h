#pragma once

#include <cmath>
#include <vector>

#include "analysis/planted/planted.h"
#include "analysis/spectrum/spectrum.h"
#include "kernels/floats/dense.h"
#include "support/inputs.h"

namespace abstrata {

inline Matrix<double> normal_samples(size_t rows, size_t columns, uint64_t seed) {
  Random random(test_key(seed));
  Matrix<double> samples(rows, columns);
  for (double& value : samples.values) value = random.normal();
  return samples;
}

/// The same values as a matrix of another type.
template <class T>
Matrix<T> samples_as(const Samples& samples) {
  Matrix<T> result(row_count(samples), column_count(samples));
  for (size_t row = 0; row < result.rows; ++row) {
    for (size_t column = 0; column < result.columns; ++column) {
      result(row, column) = std::visit(
          [&](const auto& matrix) { return static_cast<T>(matrix(row, column)); }, samples);
    }
  }
  return result;
}

/// The textbook's two passes. A constant column has zeros.
inline Matrix<double> naive_second_moments(const Samples& samples, SecondMoment moment) {
  Matrix<double> x = samples_as<double>(samples);
  for (size_t i = 0; i < x.columns; ++i) {
    double sum = 0;
    double squares = 0;
    for (size_t row = 0; row < x.rows; ++row) sum += x(row, i);
    for (size_t row = 0; row < x.rows; ++row) squares += std::pow(x(row, i) -= sum / x.rows, 2);
    if (moment == SecondMoment::covariance || squares == 0) continue;
    for (size_t row = 0; row < x.rows; ++row) x(row, i) /= std::sqrt(squares / x.rows);
  }
  Matrix<double> moments(x.columns, x.columns);
  for (size_t row = 0; row < x.rows; ++row) {
    for (size_t i = 0; i < x.columns; ++i)
      add_multiple(x(row, i) / x.rows, x.row(row), moments.row(i));
  }
  return moments;
}

inline Spectrum spectrum_of(const Samples& samples,
                            const SpectrumOptions& options = {.shuffles = 0},
                            SecondMoment moment = SecondMoment::correlation, uint64_t seed = 0) {
  Checkpoint checkpoint;
  return measure_spectrum(samples, scaling_of(samples, moment), options,
                          test_key(seed).with("null"), checkpoint);
}

struct PlantedCase {
  PlantedCase(PlantedKind kind, size_t entries, size_t columns, double r, Potential potential,
              uint64_t seed) {
    Random random(test_key(seed));
    direction = planted_vector(kind, columns, entries, random);
    Checkpoint checkpoint;
    samples = planted_samples(direction, potential, std::llround(columns / r),
                              test_key(seed).with("rows"), checkpoint);
  }

  std::vector<double> direction;
  Matrix<double> samples;
};

}  // namespace abstrata

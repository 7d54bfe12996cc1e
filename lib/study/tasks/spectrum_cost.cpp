#include "study/tasks/spectrum_cost.h"

#include <algorithm>

#include "analysis/spectrum/spectrum.h"
#include "core/stopwatch.h"

namespace abstrata {
namespace {

using MatrixEntries = MatrixSize::Entries;

/// Of `vectors` outer products of `length` real entries.
double outer_products_seconds(double vectors, double length, MatrixEntries entries) {
  const double width = entries == MatrixEntries::floats ? 1 : 2;
  return vectors * length * (0.6e-9 + 4.6e-12 * width * (length + 48));
}

double smaller_products_seconds(MatrixSize size) {
  if (size.columns <= size.rows) return column_products_seconds(size);
  const double unpacking =
      size.entries == MatrixEntries::bits ? 2e-9 * size.rows * size.columns : 0;
  return unpacking + outer_products_seconds(size.columns, size.rows, size.entries);
}

/// One pass over a symmetric matrix, which is slower once that outgrows the cache.
double symmetric_pass_seconds(double side) {
  return side * (15e-9 + side * (side < 2000 ? 0.07e-9 : 0.13e-9));
}

double lanczos_seconds(double side) {
  const double steps = std::min(side, 8 * std::cbrt(side));
  return steps * (symmetric_pass_seconds(side) + steps * (0.1e-9 * side + 150e-9));
}

double decomposition_seconds(double side, double vectors) {
  return side * (0.5 * symmetric_pass_seconds(side) + 16e-9 * side) +
         vectors * side * (60e-9 + 0.12e-9 * side + 0.4e-9 * vectors);
}

double spectrum_trial(MatrixEntries entries) {
  constexpr size_t columns = 384;
  constexpr size_t shuffles = 4;
  const size_t rows = entries == MatrixEntries::bits ? 60000 : 8000;
  Random random(RandomKey{});
  const auto uniform = [&]<class T>(Matrix<T> matrix) -> Samples {
    for (T& value : matrix.values) value = static_cast<T>(random.uniform());
    return matrix;
  };
  BitMatrix bits(rows, columns);
  for (uint64_t& word : bits.words()) word = random.bits() | (random.bits() >> 32);
  const Samples samples = entries == MatrixEntries::bits ? Samples(std::move(bits))
                          : entries == MatrixEntries::floats
                              ? uniform(Matrix<float>(rows, columns))
                              : uniform(Matrix<double>(rows, columns));
  Checkpoint unsaved;
  const Stopwatch stopwatch;
  measure_spectrum(samples, scaling_of(samples, SecondMoment::correlation), {20, shuffles}, {},
                   unsaved);
  return stopwatch.seconds() /
         spectrum_cost({static_cast<double>(rows), columns, entries}, 20, shuffles).seconds;
}

}  // namespace

double MatrixSize::bytes() const {
  if (entries == Entries::bits) return rows * (columns / 8 + 8);
  return rows * columns * (entries == Entries::floats ? 4 : 8);
}

double column_products_seconds(MatrixSize size) {
  const auto [rows, columns, entries, recording] = size;
  const double filling = (columns < 2000 ? 2e-9 : 9e-9) * columns * columns;
  if (entries != MatrixEntries::bits)
    return filling + outer_products_seconds(rows, columns, entries);
  return filling + rows * (0.06e-9 * (columns + 32) + 0.3e-12 * columns * columns);
}

double rearrangement_seconds(MatrixSize size) {
  const double streams = 200e-9 * size.columns;
  if (size.entries == MatrixEntries::bits) {
    return streams + size.rows * (size.columns + 32) * (size.recording ? 0.14e-9 : 0.27e-9);
  }
  // Large copies come fresh from the system, a page at a time.
  return streams + size.rows * size.columns * (size.recording ? 1.5e-9 : 3e-9) +
         size.bytes() * (size.bytes() < 3e7 ? 0.3e-9 : 1e-9);
}

double projection_seconds(MatrixSize size, double components) {
  return components == 0 ? 0 : size.rows * (size.columns + 32) * (0.5e-9 + 0.07e-9 * components);
}

double precision_seconds(MatrixSize size) {
  return column_products_seconds(size) + decomposition_seconds(size.columns, size.columns) +
         size.columns * size.columns * size.columns * 0.08e-9;
}

double prior_seconds(MatrixSize size, bool chooses_strength) {
  const double fit = column_products_seconds(size) + lanczos_seconds(size.columns);
  const double ascent = 160 * symmetric_pass_seconds(size.columns);
  return chooses_strength ? 2 * fit + 9 * ascent : fit + ascent;
}

Cost spectrum_cost(MatrixSize size, size_t components, size_t shuffles) {
  const double side = std::min(size.rows, size.columns);
  const double vectors = std::min(side, static_cast<double>(components));
  const double shuffle =
      rearrangement_seconds(size) + smaller_products_seconds(size) + lanczos_seconds(side);
  const char* const names[] = {"spectrum of bits", "spectrum of floats", "spectrum of doubles"};
  const double copies = shuffles == 0 ? 1 : size.entries == MatrixEntries::bits ? 4 : 2;
  return {.seconds = 0.1e-9 * size.bytes() + smaller_products_seconds(size) +
                     decomposition_seconds(side, vectors) + static_cast<double>(shuffles) * shuffle,
          // Counting pairs of bits takes up to four squares, and a checkpoint copies one twice.
          .bytes = copies * size.bytes() + 40 * side * side + 24 * vectors * size.columns,
          .trial_name = names[static_cast<size_t>(size.entries)],
          .trial = [entries = size.entries] { return spectrum_trial(entries); }};
}

}  // namespace abstrata

#include "tasks/spectra/spectrum_cost.h"

#include <algorithm>

#include "analysis/spectrum/spectrum.h"
#include "core/stopwatch.h"

namespace abstrata {
namespace {

using MatrixEntries = MatrixSize::Entries;

/// Of `vectors` outer products of `length` real entries.
double outer_products_seconds(double vectors, double length, MatrixEntries entries) {
  const double width = entries == MatrixEntries::floats ? 1 : 2;
  const double filling = length < 2000 ? 1e-9 : 4e-9;
  return length * (filling * length + vectors * (0.6e-9 + 4.6e-12 * width * (length + 48)));
}

double pair_counts_seconds(MatrixSize size) {
  const double filling = size.columns < 2000 ? 0.8e-9 : 4e-9;
  return size.columns * (size.columns + 32) * (filling + 0.27e-12 * size.rows);
}

double column_products_seconds(MatrixSize size) {
  if (size.entries == MatrixEntries::bits) {
    return 0.06e-9 * size.rows * (size.columns + 32) + pair_counts_seconds(size);
  }
  return outer_products_seconds(size.rows, size.columns, size.entries);
}

double smaller_products_seconds(MatrixSize size) {
  if (size.columns <= size.rows) return column_products_seconds(size);
  const double unpacking =
      size.entries == MatrixEntries::bits ? 1e-9 * size.rows * size.columns : 0;
  return unpacking + outer_products_seconds(size.columns, size.rows, size.entries);
}

double rearrangement_seconds(MatrixSize size) {
  const double an_entry = size.entries == MatrixEntries::bits ? (size.recording ? 0.03e-9 : 0.12e-9)
                                                              : (size.recording ? 0.1e-9 : 1.5e-9);
  return size.columns * (60e-9 + size.rows * an_entry);
}

bool turns_groups(MatrixSize size) {
  return turns_groups_of_columns(static_cast<size_t>(size.rows), static_cast<size_t>(size.columns));
}

/// Of the products of one rearrangement.
double null_products_seconds(MatrixSize size) {
  if (size.entries == MatrixEntries::bits && size.columns <= size.rows) {
    return rearrangement_seconds(size) + pair_counts_seconds(size);
  }
  const auto [side, length] = std::minmax(size.rows, size.columns);
  const double products =
      rearrangement_seconds(size) + outer_products_seconds(length, side, MatrixEntries::floats);
  if (turns_groups(size)) return products / turned_draws + 8e-9 * side * side;
  if (size.recording || size.columns > size.rows) return products;
  const auto draws = static_cast<double>(
      draws_of_one_shuffle(static_cast<size_t>(size.rows), static_cast<size_t>(size.columns)));
  return products / draws + (2e-9 + 0.6e-9 * draws) * side * side;
}

/// Of laying the samples out column by column, once for all rearrangements.
double transposition_seconds(MatrixSize size) {
  return size.rows * size.columns * (size.entries == MatrixEntries::bits ? 0.06e-9 : 4e-9);
}

/// One pass over a symmetric matrix, which is slower once that outgrows the cache.
double symmetric_pass_seconds(double side) {
  return side * (15e-9 + side * (side < 2000 ? 0.055e-9 : 0.1e-9));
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

double top_component_seconds(MatrixSize size) {
  return smaller_products_seconds(size) + lanczos_seconds(std::min(size.rows, size.columns));
}

double projection_seconds(MatrixSize size, double components) {
  return components == 0 ? 0 : size.rows * (size.columns + 32) * (0.5e-9 + 0.07e-9 * components);
}

double precision_seconds(MatrixSize size) {
  return column_products_seconds(size) + decomposition_seconds(size.columns, size.columns) +
         size.columns * size.columns * size.columns * 0.08e-9;
}

double prior_seconds(MatrixSize size, bool chooses_strength) {
  const double start = lanczos_seconds(size.columns);
  const double ascent = 160 * symmetric_pass_seconds(size.columns);
  const double choice = 0.7e-9 * size.bytes() + start + 8 * ascent;
  return column_products_seconds(size) + start + ascent + (chooses_strength ? choice : 0);
}

Cost spectrum_cost(MatrixSize size, size_t components, size_t shuffles) {
  const double side = std::min(size.rows, size.columns);
  const double vectors = std::min(side, static_cast<double>(components));
  const char* const names[] = {"spectrum of bits", "spectrum of floats", "spectrum of doubles"};
  Cost cost{.seconds = 0.1e-9 * size.bytes() + smaller_products_seconds(size) +
                       decomposition_seconds(side, vectors),
            // A checkpoint copies a square twice.
            .bytes = size.bytes() + 32 * side * side + 24 * vectors * size.columns,
            .trial_name = names[static_cast<size_t>(size.entries)],
            .trial = [entries = size.entries] { return spectrum_trial(entries); }};
  if (shuffles == 0) return cost;
  cost.seconds +=
      transposition_seconds(size) +
      static_cast<double>(shuffles) * (null_products_seconds(size) + lanczos_seconds(side));
  // The columns and, unless they are used as they are drawn, a rearranged copy.
  const bool bits = size.entries == MatrixEntries::bits;
  const double copies = size.columns > size.rows || (size.recording && !bits) ? 1 : 2;
  if (!bits && copies > 1) cost.bytes += std::max(32 * side * side, 4 * size.rows * side);
  if (turns_groups(size)) cost.bytes += 4.0 * turned_groups * side * side;
  cost.bytes += copies * (bits ? size.bytes() : 4 * size.rows * size.columns);
  return cost;
}

Cost assemblies_cost(MatrixSize size, size_t most, size_t draws) {
  const MatrixSize own{size.rows, size.columns, MatrixEntries::floats, true};
  const double pairs = size.columns * size.columns / 2;
  Cost cost = spectrum_cost(own, most, draws);
  cost.seconds += spectrum_cost(size, most, 0).seconds + reactivation_cost(size, most).seconds +
                  8 * column_products_seconds(own) +
                  2 * static_cast<double>(draws) * (5e-9 * pairs + lanczos_seconds(size.columns));
  cost.bytes += size.bytes() + 48 * pairs + 24 * size.rows * static_cast<double>(most);
  return cost;
}

Cost reactivation_cost(MatrixSize size, size_t most) {
  // How many assemblies there will be is not known yet: a cell in twenty, say.
  const double expected = std::min(static_cast<double>(most), size.columns / 20);
  Cost cost = spectrum_cost(size, 0, 0);
  cost.seconds = column_products_seconds(size) + 15e-9 * size.columns * size.columns +
                 300e-9 * size.rows + 5 * projection_seconds(size, expected);
  cost.bytes =
      size.bytes() + 48 * size.rows * static_cast<double>(most) + 16 * size.columns * size.columns;
  return cost;
}

}  // namespace abstrata

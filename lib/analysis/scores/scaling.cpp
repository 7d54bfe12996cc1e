#include "analysis/scores/scaling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.h"
#include "kernels/floats/moments.h"

namespace abstrata {
namespace {

/// Sets the origins, offsets and deviations.
void centre_columns(const BitMatrix& bits, Scaling& scaling) {
  const auto rows = static_cast<double>(bits.rows());
  scaling.origin.resize(bits.columns());
  for (const size_t count : column_counts(bits)) {
    const auto ones = static_cast<double>(count);
    scaling.offset.push_back(ones / rows);
    scaling.deviation.push_back(std::sqrt(ones * (rows - ones)) / rows);
  }
}

/// Whether values that stray by `distance` from `value` differ only in their last bits. Whole
/// numbers are exact, however large.
template <class T>
bool is_rounding(double distance, double value) {
  constexpr double places = std::is_same_v<T, float> ? 8 : 64;
  return distance <= places * std::numeric_limits<T>::epsilon() * std::abs(value) &&
         distance != std::round(distance);
}

template <class T>
void centre_columns(const Matrix<T>& samples, Scaling& scaling) {
  const auto rows = static_cast<double>(samples.rows);
  const ColumnSums sums = column_sums(samples);
  scaling.origin.assign(samples.row(0).begin(), samples.row(0).end());
  for (size_t column = 0; column < samples.columns; ++column) {
    const double largest = sums.largest[column];
    if (largest > 1e300 || (largest > 0 && largest < 1e-300)) {
      refuse("column {} varies by {:g}, outside 1e-300 to 1e300. Change its unit.", column + 1,
             largest);
    }
    if (is_rounding<T>(largest, scaling.origin[column])) {
      scaling.offset.push_back(0);
      scaling.deviation.push_back(0);
      continue;
    }
    double unit = 1;
    double mean = sums.sum[column] / rows;
    double mean_square = sums.square_sum[column] / rows;
    if (largest > 1e100 || (largest > 0 && largest < 1e-100)) {
      // The squares have overflowed or vanished: sum them again in a unit of their own size.
      unit = largest;
      mean = mean_square = 0;
      for (size_t row = 0; row < samples.rows; ++row) {
        const double distance = (samples(row, column) - scaling.origin[column]) / unit;
        mean += distance / rows;
        mean_square += distance * distance / rows;
      }
    }
    scaling.offset.push_back(unit * mean);
    scaling.deviation.push_back(unit * std::sqrt(mean_square - mean * mean));
  }
}

template <class T>
void copy_sample_row(const BitMatrix& bits, size_t row, size_t first, std::span<T> values) {
  std::ranges::fill(values, 0);
  const size_t word = first / 64;
  const auto words = bits.row(row).subspan(word, words_for(first + values.size()) - word);
  for_each_set_bit(words, [&](size_t bit) {
    const size_t i = bit - first % 64;  // Wraps round for the bits before the first.
    if (i < values.size()) values[i] = 1;
  });
}

template <class From, class T>
void copy_sample_row(const Matrix<From>& samples, size_t row, size_t first, std::span<T> values) {
  const From* const source = &samples(row, first);
#pragma omp simd
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(source[i]);
}

}  // namespace

size_t row_count(const Samples& samples) {
  if (const auto* bits = std::get_if<BitMatrix>(&samples)) return bits->rows();
  if (const auto* floats = std::get_if<Matrix<float>>(&samples)) return floats->rows;
  return std::get<Matrix<double>>(samples).rows;
}

size_t column_count(const Samples& samples) {
  if (const auto* bits = std::get_if<BitMatrix>(&samples)) return bits->columns();
  if (const auto* floats = std::get_if<Matrix<float>>(&samples)) return floats->columns;
  return std::get<Matrix<double>>(samples).columns;
}

std::vector<size_t> Scaling::constant_columns() const {
  std::vector<size_t> columns;
  for (size_t column = 0; column < scale.size(); ++column) {
    if (scale[column] == 0) columns.push_back(column);
  }
  return columns;
}

Matrix<double> Scaling::widened(const Matrix<double>& vectors) const {
  Matrix<double> wide(vectors.rows, scale.size());
  for (size_t row = 0; row < vectors.rows; ++row) {
    for (size_t i = 0; i < kept.size(); ++i) wide(row, kept[i]) = vectors(row, i);
  }
  return wide;
}

Scaling scaling_of(const Samples& samples, SecondMoment moment) {
  Scaling scaling;
  std::visit([&](const auto& matrix) { centre_columns(matrix, scaling); }, samples);
  const std::vector<double>& deviations = scaling.deviation;
  double variance_sum = 0;
  for (size_t column = 0; column < deviations.size(); ++column) {
    if (deviations[column] > 0) scaling.kept.push_back(column);
    variance_sum += deviations[column] * deviations[column];
  }
  const bool covariance = moment == SecondMoment::covariance;
  if (covariance && !scaling.kept.empty()) {
    if (const double largest = std::ranges::max(deviations); largest < 1e-30 || largest > 1e30) {
      refuse(
          "a covariance takes values that vary by 1e-30 to 1e30, and these vary by {:g}. Change "
          "their unit.",
          largest);
    }
    scaling.unit = std::sqrt(variance_sum / static_cast<double>(scaling.kept.size()));
  }
  scaling.scale.resize(deviations.size());
  for (const size_t column : scaling.kept) {
    scaling.scale[column] = 1 / (covariance ? scaling.unit : deviations[column]);
  }
  return scaling;
}

template <class T>
void score_row(const Samples& samples, const Scaling& scaling, size_t row, size_t first,
               std::span<T> scores) {
  const ColumnMap map{&scaling.origin[first], &scaling.offset[first], &scaling.scale[first]};
  if (const auto* same = std::get_if<Matrix<T>>(&samples)) {
    map_columns(same->row(row).subspan(first, scores.size()), map, scores.data());
    return;
  }
  std::visit([&](const auto& matrix) { copy_sample_row(matrix, row, first, scores); }, samples);
  map_columns(scores, map, scores.data());
}

template void score_row(const Samples&, const Scaling&, size_t, size_t, std::span<float>);
template void score_row(const Samples&, const Scaling&, size_t, size_t, std::span<double>);

}  // namespace abstrata

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/matrix.h"

namespace abstrata {

/// Sums over rows of each column's distance from its first row.
struct ColumnSums {
  std::vector<double> sum;
  std::vector<double> square_sum;
  std::vector<double> largest;  ///< The largest absolute distance.
};

ColumnSums column_sums(const Matrix<float>& samples);
ColumnSums column_sums(const Matrix<double>& samples);

/// Maps x to ((x - origin) - offset) * scale. The mean is split in two so that a huge one keeps its
/// low digits.
struct ColumnMap {
  const double* origin;
  const double* offset;
  const double* scale;
};

void map_columns(std::span<const float> values, ColumnMap map, float* mapped);
void map_columns(std::span<const double> values, ColumnMap map, double* mapped);

/// Vectors are cut into bands of this many entries, three cache lines.
template <class T>
constexpr size_t band_width = 192 / sizeof(T);

/// Adds the outer products of `count` vectors of `size` entries with themselves to the lower
/// triangle of `sums`, in the rows that `band` covers, and spoils some entries outside it. Entry i
/// of vector k is `bands[(i / width * count + k) * width + i % width]`. `sums` is a whole number of
/// bands wide.
void add_outer_products(const float* bands, size_t count, size_t size, size_t band,
                        Matrix<double>& sums);
void add_outer_products(const double* bands, size_t count, size_t size, size_t band,
                        Matrix<double>& sums);

}  // namespace abstrata

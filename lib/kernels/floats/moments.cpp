#include "kernels/floats/moments.h"

#include <algorithm>
#include <cmath>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/floats/moments.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fused-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

// A tile of sums is three vectors wide, and as high as the registers allow.
constexpr size_t tile_vectors = 3;
constexpr size_t tile_height = HWY_MAX_BYTES >= 64 ? 8 : 4;

// The loops marked `omp simd` treat each entry on its own: the compiler's vectors are as good as
// hand-written ones, and change no bit.
template <class T>
ColumnSums sum_columns(const Matrix<T>& samples) {
  const size_t columns = samples.columns;
  const std::vector<double> zeros(columns);
  ColumnSums sums{zeros, zeros, zeros};
  double* const sum = sums.sum.data();
  double* const square_sum = sums.square_sum.data();
  double* const largest = sums.largest.data();
  const T* const first = samples.values.data();
  for (size_t row = 1; row < samples.rows; ++row) {
    const T* const values = first + row * columns;
#pragma omp simd
    for (size_t i = 0; i < columns; ++i) {
      const double distance = static_cast<double>(values[i]) - first[i];
      const double size = std::fabs(distance);
      const double before = largest[i];
      sum[i] += distance;
      square_sum[i] += distance * distance;
      largest[i] = size > before ? size : before;
    }
  }
  return sums;
}

template <class T>
void map_row(std::span<const T> values, ColumnMap map, T* mapped) {
  const T* const x = values.data();
  const size_t size = values.size();
  const double* const origin = map.origin;
  const double* const offset = map.offset;
  const double* const scale = map.scale;
#pragma omp simd
  for (size_t i = 0; i < size; ++i) {
    mapped[i] = static_cast<T>(((x[i] - origin[i]) - offset[i]) * scale[i]);
  }
}

template <class T>
HWY_INLINE void add_tile(const T* left, const T* right, size_t count, double* sums, size_t stride) {
  constexpr hn::CappedTag<T, 64 / sizeof(T)> tag;
  constexpr size_t lanes = hn::MaxLanes(tag);
  constexpr size_t width = tile_vectors * lanes;
  hn::Vec<decltype(tag)> tile[tile_height][tile_vectors];
  HWY_UNROLL(8)
  for (size_t i = 0; i < tile_height; ++i) {
    tile[i][0] = tile[i][1] = tile[i][2] = hn::Zero(tag);
    HWY_UNROLL(6)
    for (size_t j = 0; j < width; j += 8) hwy::Prefetch(sums + i * stride + j);
  }
  for (size_t k = 0; k < count; ++k, left += band_width<T>, right += band_width<T>) {
    const auto first = hn::LoadU(tag, right);
    const auto second = hn::LoadU(tag, right + lanes);
    const auto third = hn::LoadU(tag, right + 2 * lanes);
    HWY_UNROLL(8)
    for (size_t i = 0; i < tile_height; ++i) {
      const auto factor = hn::Set(tag, left[i]);
      tile[i][0] = fused_multiply_add(factor, first, tile[i][0]);
      tile[i][1] = fused_multiply_add(factor, second, tile[i][1]);
      tile[i][2] = fused_multiply_add(factor, third, tile[i][2]);
    }
  }
  HWY_UNROLL(8)
  for (size_t i = 0; i < tile_height; ++i) {
    HWY_ALIGN T line[width];
    HWY_UNROLL(3)
    for (size_t j = 0; j < tile_vectors; ++j) hn::Store(tile[i][j], tag, line + j * lanes);
#pragma omp simd
    for (size_t j = 0; j < width; ++j) sums[i * stride + j] += line[j];
  }
}

template <class T>
void add_band(const T* bands, size_t count, size_t size, size_t band, Matrix<double>& sums) {
  constexpr size_t width = band_width<T>;
  constexpr size_t tile_width = tile_vectors * hn::MaxLanes(hn::CappedTag<T, 64 / sizeof(T)>());
  const auto entries = [&](size_t i) { return bands + i / width * count * width + i % width; };
  const size_t end = std::min(size, (band + 1) * width);
  for (size_t column = 0; column < end; column += tile_width) {
    for (size_t row = band * width; row < end; row += tile_height) {
      if (row + tile_height <= column) continue;
      add_tile(entries(row), entries(column), count, &sums(row, column), sums.columns);
    }
  }
}

}  // namespace

// HWY_EXPORT takes no templates.
ColumnSums sum_floats(const Matrix<float>& samples) { return sum_columns(samples); }
ColumnSums sum_doubles(const Matrix<double>& samples) { return sum_columns(samples); }
void map_floats(std::span<const float> x, ColumnMap map, float* y) { map_row(x, map, y); }
void map_doubles(std::span<const double> x, ColumnMap map, double* y) { map_row(x, map, y); }
void add_floats(const float* bands, size_t count, size_t size, size_t band, Matrix<double>& sums) {
  add_band(bands, count, size, band, sums);
}
void add_doubles(const double* bands, size_t count, size_t size, size_t band,
                 Matrix<double>& sums) {
  add_band(bands, count, size, band, sums);
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(sum_floats);
HWY_EXPORT(sum_doubles);
HWY_EXPORT(map_floats);
HWY_EXPORT(map_doubles);
HWY_EXPORT(add_floats);
HWY_EXPORT(add_doubles);

ColumnSums column_sums(const Matrix<float>& samples) {
  return ABSTRATA_DISPATCH(sum_floats)(samples);
}

ColumnSums column_sums(const Matrix<double>& samples) {
  return ABSTRATA_DISPATCH(sum_doubles)(samples);
}

void map_columns(std::span<const float> values, ColumnMap map, float* mapped) {
  ABSTRATA_DISPATCH(map_floats)(values, map, mapped);
}

void map_columns(std::span<const double> values, ColumnMap map, double* mapped) {
  ABSTRATA_DISPATCH(map_doubles)(values, map, mapped);
}

void add_outer_products(const float* bands, size_t count, size_t size, size_t band,
                        Matrix<double>& sums) {
  ABSTRATA_DISPATCH(add_floats)(bands, count, size, band, sums);
}

void add_outer_products(const double* bands, size_t count, size_t size, size_t band,
                        Matrix<double>& sums) {
  ABSTRATA_DISPATCH(add_doubles)(bands, count, size, band, sums);
}

}  // namespace abstrata
#endif

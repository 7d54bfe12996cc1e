#include "kernels/floats/matrix_product.h"

#include <algorithm>
#include <vector>

#include "kernels/instruction_set.h"
#include "system/threads.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/floats/matrix_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fused-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

// Six rows by two vectors of sums, and their operands, fit into AVX2's 16 registers.
constexpr size_t tile_height = 6;

/// Two vectors of one row.
template <class T>
struct HWY_ALIGN_MAX Line {
  static constexpr size_t lanes = hn::MaxLanes(hn::ScalableTag<T>());
  T values[2 * lanes];
};

template <class T>
HWY_INLINE void multiply_tile(const Matrix<T>& left, size_t top, const std::vector<Line<T>>& strip,
                              Line<T>* tile) {
  const hn::ScalableTag<T> tag;
  const T* rows[tile_height];
  hn::Vec<decltype(tag)> sums[tile_height][2];
  HWY_UNROLL(6)
  for (size_t i = 0; i < tile_height; ++i) {
    rows[i] = left.row(std::min(top + i, left.rows - 1)).data();
    sums[i][0] = sums[i][1] = hn::Zero(tag);
  }
  for (size_t k = 0; k < strip.size(); ++k) {
    const auto low = hn::Load(tag, strip[k].values);
    const auto high = hn::Load(tag, strip[k].values + Line<T>::lanes);
    HWY_UNROLL(6)
    for (size_t i = 0; i < tile_height; ++i) {
      const auto factor = hn::Set(tag, rows[i][k]);
      sums[i][0] = fused_multiply_add(factor, low, sums[i][0]);
      sums[i][1] = fused_multiply_add(factor, high, sums[i][1]);
    }
  }
  HWY_UNROLL(6)
  for (size_t i = 0; i < tile_height; ++i) {
    hn::Store(sums[i][0], tag, tile[i].values);
    hn::Store(sums[i][1], tag, tile[i].values + Line<T>::lanes);
  }
}

template <class T>
void multiply_strip(const Matrix<T>& left, const Matrix<T>& right, size_t first,
                    Matrix<T>& result) {
  const size_t width = std::min(2 * Line<T>::lanes, right.columns - first);
  std::vector<Line<T>> strip(right.rows);
  for (size_t k = 0; k < right.rows; ++k) std::copy_n(&right(k, first), width, strip[k].values);
  for (size_t top = 0; top < left.rows; top += tile_height) {
    Line<T> tile[tile_height];
    multiply_tile(left, top, strip, tile);
    for (size_t i = 0; i < std::min(tile_height, left.rows - top); ++i) {
      std::copy_n(tile[i].values, width, &result(top + i, first));
    }
  }
}

template <class T>
Matrix<T> multiply(const Matrix<T>& left, const Matrix<T>& right) {
  constexpr size_t width = 2 * Line<T>::lanes;
  Matrix<T> result(left.rows, right.columns);
  const size_t strips = (right.columns + width - 1) / width;
  parallel_for_unless_brief(
      left.values.size() * right.columns * sizeof(T) / 400, strips,
      [&](size_t strip) { multiply_strip(left, right, strip * width, result); });
  return result;
}

}  // namespace

Matrix<float> multiply_floats(const Matrix<float>& left, const Matrix<float>& right) {
  return multiply(left, right);
}

Matrix<double> multiply_doubles(const Matrix<double>& left, const Matrix<double>& right) {
  return multiply(left, right);
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(multiply_floats);
HWY_EXPORT(multiply_doubles);

Matrix<float> product(const Matrix<float>& left, const Matrix<float>& right) {
  return ABSTRATA_DISPATCH(multiply_floats)(left, right);
}

Matrix<double> product(const Matrix<double>& left, const Matrix<double>& right) {
  return ABSTRATA_DISPATCH(multiply_doubles)(left, right);
}

}  // namespace abstrata
#endif

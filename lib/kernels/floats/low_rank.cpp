#include "kernels/floats/low_rank.h"

#include <array>
#include <bit>
#include <vector>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/floats/low_rank.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

constexpr hn::ScalableTag<float> floats;
constexpr hn::RebindToSigned<decltype(floats)> integers;
constexpr hn::Rebind<int16_t, decltype(floats)> halves;
constexpr size_t lanes = hn::MaxLanes(floats);
constexpr size_t parts = panel_width / lanes;

/// The 32 numbers of one row in one panel.
struct FloatLine {
  static HWY_INLINE FloatLine zero() {
    FloatLine line;
#pragma GCC unroll 8
    for (auto& zeros : line.part) zeros = hn::Zero(floats);
    return line;
  }
  static HWY_INLINE FloatLine load(const float* values) {
    FloatLine line;
#pragma GCC unroll 8
    for (size_t i = 0; i < parts; ++i) line.part[i] = hn::LoadU(floats, values + i * lanes);
    return line;
  }
  static HWY_INLINE FloatLine load(const int16_t* values) {
    FloatLine line;
#pragma GCC unroll 8
    for (size_t i = 0; i < parts; ++i) {
      line.part[i] =
          hn::ConvertTo(floats, hn::PromoteTo(integers, hn::Load(halves, values + i * lanes)));
    }
    return line;
  }
  HWY_INLINE void store(float* values) const {
#pragma GCC unroll 8
    for (size_t i = 0; i < parts; ++i) hn::StoreU(part[i], floats, values + i * lanes);
  }
  HWY_INLINE void add(const FloatLine& other) {
#pragma GCC unroll 8
    for (size_t i = 0; i < parts; ++i) part[i] += other.part[i];
  }
  HWY_INLINE void add(float factor, const FloatLine& other) {
#pragma GCC unroll 8
    for (size_t i = 0; i < parts; ++i) part[i] += hn::Set(floats, factor) * other.part[i];
  }
  HWY_INLINE void add(const FloatLine& factors, const FloatLine& other) {
#pragma GCC unroll 8
    for (size_t i = 0; i < parts; ++i) part[i] += factors.part[i] * other.part[i];
  }
  HWY_INLINE float total() const {
    const hn::FixedTag<float, 4> four;
    HWY_ALIGN float values[panel_width];
    store(values);
    const auto pair = [&](size_t first) HWY_ATTR {
      return hn::Load(four, values + first) + hn::Load(four, values + first + 4);
    };
    hn::Store((pair(0) + pair(8)) + (pair(16) + pair(24)), four, values);
    return (values[0] + values[1]) + (values[2] + values[3]);
  }

  hn::Vec<decltype(floats)> part[parts];
};

/// Spread evenly over (-1/2, 1/2) in each 64 in a row.
constexpr auto dither = [] {
  std::array<float, 64 + panel_width> values{};
  for (size_t i = 0; i < values.size(); ++i) values[i] = (i * 39 % 64 - 31.5F) / 64;
  return values;
}();

}  // namespace

Matrix<float> selected_row_sums(const BitMatrix& bits, const Panels<float>& table) {
  Matrix<float> sums(bits.rows(), panel_width);
  const float* const lines = table.line(0, 0);
  for (size_t row = 0; row < bits.rows(); ++row) {
    FloatLine sum = FloatLine::zero();
    const std::span<const uint64_t> words = bits.row(row);
    for (size_t word = 0; word < words.size(); ++word) {
      for (uint64_t rest = words[word]; rest != 0; rest &= rest - 1) {
        sum.add(FloatLine::load(lines + (64 * word + std::countr_zero(rest)) * panel_width));
      }
    }
    sum.store(&sums(row, 0));
  }
  return sums;
}

Matrix<float> project_terms(const Panels<int16_t>& terms, size_t rows,
                            const Matrix<float>& vectors) {
  Matrix<float> products(rows, vectors.rows);
  std::vector<float> whole(vectors.columns);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t panel = 0; panel < terms.panels(); ++panel) {
      FloatLine::load(terms.line(panel, row)).store(&whole[panel * panel_width]);
    }
    for (size_t k = 0; k < vectors.rows; ++k) {
      FloatLine sum = FloatLine::zero();
      for (size_t first = 0; first < whole.size(); first += panel_width) {
        sum.add(FloatLine::load(&whole[first]), FloatLine::load(&vectors(k, first)));
      }
      products(row, k) = sum.total();
    }
  }
  return products;
}

void shift_terms(const Panels<int16_t>& terms, std::span<const float> scales,
                 const Matrix<float>& factors, const Matrix<float>& vectors, int limit,
                 Panels<int16_t>& result) {
  // Adding 1.5 x 2^23 leaves the nearest integer in the low bits.
  const auto shift = hn::Set(floats, 0x1.8p23F);
  const auto most = hn::Set(floats, static_cast<float>(limit));
  for (size_t panel = 0; panel < terms.panels(); ++panel) {
    for (size_t row = 0; row < factors.rows; ++row) {
      FloatLine sum = FloatLine::load(&dither[(row + 13 * panel) % 64]);
      sum.add(scales[row], FloatLine::load(terms.line(panel, row)));
      for (size_t k = 0; k < vectors.rows; ++k) {
        sum.add(factors(row, k), FloatLine::load(&vectors(k, panel * panel_width)));
      }
#pragma GCC unroll 8
      for (size_t i = 0; i < parts; ++i) {
        const auto held = hn::Min(hn::Max(sum.part[i], hn::Neg(most)), most);
        const auto whole = hn::BitCast(integers, held + shift) - hn::BitCast(integers, shift);
        hn::Store(hn::DemoteTo(halves, whole), halves, result.line(panel, row) + i * lanes);
      }
    }
  }
}

Matrix<float> combine_terms(const Matrix<float>& factors, const Panels<int16_t>& terms) {
  Matrix<float> result(factors.columns, whole_panels(terms.columns()));
  for (size_t panel = 0; panel < terms.panels(); ++panel) {
    for (size_t first = 0; first < factors.columns; first += combined_together) {
      FloatLine sums[combined_together];
#pragma GCC unroll 6
      for (FloatLine& sum : sums) sum = FloatLine::zero();
      for (size_t row = 0; row < factors.rows; ++row) {
        const FloatLine line = FloatLine::load(terms.line(panel, row));
#pragma GCC unroll 6
        for (size_t k = 0; k < combined_together; ++k) sums[k].add(factors(row, first + k), line);
      }
#pragma GCC unroll 6
      for (size_t k = 0; k < combined_together; ++k) {
        sums[k].store(&result(first + k, panel * panel_width));
      }
    }
  }
  return result;
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(selected_row_sums);
HWY_EXPORT(project_terms);
HWY_EXPORT(shift_terms);
HWY_EXPORT(combine_terms);

Matrix<float> selected_row_sums(const BitMatrix& bits, const Panels<float>& table) {
  return ABSTRATA_DISPATCH(selected_row_sums)(bits, table);
}

Matrix<float> project_terms(const Panels<int16_t>& terms, size_t rows,
                            const Matrix<float>& vectors) {
  return ABSTRATA_DISPATCH(project_terms)(terms, rows, vectors);
}

void shift_terms(const Panels<int16_t>& terms, std::span<const float> scales,
                 const Matrix<float>& factors, const Matrix<float>& vectors, int limit,
                 Panels<int16_t>& result) {
  ABSTRATA_DISPATCH(shift_terms)(terms, scales, factors, vectors, limit, result);
}

Matrix<float> combine_terms(const Matrix<float>& factors, const Panels<int16_t>& terms) {
  return ABSTRATA_DISPATCH(combine_terms)(factors, terms);
}

}  // namespace abstrata
#endif

// Included once for each instruction set, after <hwy/highway.h>.
#if defined(ABSTRATA_SHORTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ABSTRATA_SHORTS_INL
#undef ABSTRATA_SHORTS_INL
#else
#define ABSTRATA_SHORTS_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <utility>

#include "kernels/panels.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Shorts = hn::ScalableTag<int16_t>;
using ShortVector = hn::Vec<Shorts>;
inline constexpr Shorts shorts;
inline constexpr size_t short_lanes = hn::MaxLanes(shorts);

/// The 32 numbers of one row in each of `Count` panels, in as many registers as they need. A step
/// is written for all of them before the next, which lets the CPU overlap long chains of steps.
template <size_t Count>
struct Lines {
  static constexpr size_t vectors = Count * panel_width / short_lanes;

  /// Sets each vector to `make(column)`, where `column` is its first.
  template <class Make>
  static HWY_INLINE Lines from(Make make) {
    return from(make, std::make_index_sequence<vectors>());
  }
  template <class Make, size_t... Index>
  static HWY_INLINE Lines from(Make make, std::index_sequence<Index...> /*vectors*/) {
    return {{make(Index * short_lanes)...}};
  }
  static HWY_INLINE Lines all(int16_t value) {
    return from([=](size_t) HWY_ATTR { return hn::Set(shorts, value); });
  }
  /// Each panel's numbers start `stride` after the last's.
  static HWY_INLINE Lines load(const int16_t* values, size_t stride = 0) {
    return from([=](size_t column) HWY_ATTR {
      return hn::Load(shorts, values + column / panel_width * stride + column % panel_width);
    });
  }
  HWY_INLINE void store(int16_t* values, size_t stride = 0) const {
#pragma GCC unroll 8
    for (size_t column = 0; column < Count * panel_width; column += short_lanes) {
      hn::Store(at(column), shorts, values + column / panel_width * stride + column % panel_width);
    }
  }

  HWY_INLINE ShortVector at(size_t column) const { return parts[column / short_lanes]; }
  HWY_INLINE Lines operator+(const Lines& other) const {
    return from([&](size_t column) HWY_ATTR { return hn::Add(at(column), other.at(column)); });
  }
  HWY_INLINE Lines operator-(const Lines& other) const {
    return from([&](size_t column) HWY_ATTR { return hn::Sub(at(column), other.at(column)); });
  }
  /// The product of fractions of 32768, rounded.
  HWY_INLINE Lines operator*(const Lines& other) const {
    return from([&](size_t column)
                    HWY_ATTR { return hn::MulFixedPoint15(at(column), other.at(column)); });
  }

  ShortVector parts[vectors];
};

using Line = Lines<1>;

// The method of four Russians: with the sums of all 16 subsets of each four rows at hand, four bits
// cost one load and no branch.

/// Writes 16 lines for each of `groups` groups of four `rows`.
HWY_INLINE void tabulate_subsets(const int16_t* rows, size_t groups, int16_t* subsets) {
  for (size_t group = 0; group < groups; ++group, rows += 4 * panel_width) {
    const Line a = Line::load(rows);
    const Line b = Line::load(rows + panel_width);
    const Line c = Line::load(rows + 2 * panel_width);
    const Line d = Line::load(rows + 3 * panel_width);
    const Line low[4] = {Line::all(0), a, b, a + b};
    const Line high[4] = {Line::all(0), c, d, c + d};
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; ++i, subsets += panel_width) {
      (low[i % 4] + high[i / 4]).store(subsets);
    }
  }
}

/// The sum of the rows that the lowest 16 x `Quarters` bits of `word` select.
template <size_t Quarters>
HWY_INLINE Line look_up_subsets(const int16_t* subsets, uint64_t word) {
  const auto entry = [=](size_t group) HWY_ATTR {
    const auto* table = reinterpret_cast<const char*>(subsets + 16 * group * panel_width);
    const uint64_t offset = std::rotr(word, static_cast<int>(4 * group) - 6) & 0x3c0;
    return Line::load(reinterpret_cast<const int16_t*>(table + offset));
  };
  Line even = entry(0);
  Line odd = entry(1);
#pragma GCC unroll 8
  for (size_t group = 2; group < 4 * Quarters; group += 2) {
    even = even + entry(group);
    odd = odd + entry(group + 1);
  }
  return even + odd;
}

/// The same for any number of quarters of 16 bits.
HWY_INLINE Line look_up_subsets(const int16_t* subsets, const uint64_t* words, size_t quarters) {
  constexpr size_t quarter_size = 4 * 16 * panel_width;
  Line sum = Line::all(0);
  for (; quarters >= 4; quarters -= 4, subsets += 4 * quarter_size) {
    sum = sum + look_up_subsets<4>(subsets, *words++);
  }
  if (quarters >= 2) sum = sum + look_up_subsets<2>(subsets, *words);
  if (quarters % 2 != 0) {
    const size_t last = quarters - 1;
    sum = sum + look_up_subsets<1>(subsets + last * quarter_size, *words >> (16 * last));
  }
  return sum;
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

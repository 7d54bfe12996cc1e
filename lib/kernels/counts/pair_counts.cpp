#include "kernels/counts/pair_counts.h"

#include <algorithm>

#include "kernels/instruction_set.h"
#include "system/threads.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/counts/pair_counts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t panel_width = pair_panel_width;
// Counts gather in bytes, each of which gains at most 8 from a block.
constexpr size_t panel_depth = 31;
constexpr size_t tile_width = 4;

/// Adds to `sums` the bits that one column, whose words are `stride` apart, shares with each column
/// of `panel`.
HWY_INLINE void count_against_panel(const uint64_t* column, size_t stride, const uint64_t* panel,
                                    size_t depth, uint64_t* sums) {
  const hn::CappedTag<uint64_t, panel_width / tile_width> words;
  const hn::Repartition<uint8_t, decltype(words)> bytes;
  const size_t lanes = hn::Lanes(words);
  for (size_t first = 0; first < panel_width; first += tile_width * lanes) {
    hn::Vec<decltype(bytes)> counts[tile_width];
    HWY_UNROLL(4)
    for (auto& count : counts) count = hn::Zero(bytes);
    for (size_t block = 0; block < depth; ++block) {
      const auto own = hn::Set(words, column[block * stride]);
      HWY_UNROLL(4)
      for (size_t i = 0; i < tile_width; ++i) {
        const auto other = hn::Load(words, panel + block * panel_width + first + i * lanes);
        const auto shared = hn::BitCast(bytes, hn::And(own, other));
        counts[i] = hn::Add(counts[i], hn::PopulationCount(shared));
      }
    }
    HWY_UNROLL(4)
    for (size_t i = 0; i < tile_width; ++i) {
      uint64_t* sum = sums + first + i * lanes;
      hn::StoreU(hn::Add(hn::LoadU(words, sum), hn::SumsOf8(counts[i])), words, sum);
    }
  }
}

Matrix<uint64_t> count_panel(const BitSlices& slices, size_t first) {
  const size_t end = std::min(first + panel_width, slices.columns);
  Matrix<uint64_t> sums(end, panel_width);
  HWY_ALIGN uint64_t panel[panel_depth * panel_width] = {};
  for (size_t top = 0; top < slices.rows; top += panel_depth) {
    const size_t depth = std::min(panel_depth, slices.rows - top);
    for (size_t block = 0; block < depth; ++block) {
      std::copy_n(&slices(top + block, first), end - first, panel + block * panel_width);
    }
    for (size_t i = 0; i < end; ++i) {
      count_against_panel(&slices(top, i), slices.columns, panel, depth, &sums(i, 0));
    }
  }
  return sums;
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(count_panel);

Matrix<uint64_t> panel_pair_counts(const BitSlices& slices, size_t first) {
  return ABSTRATA_DISPATCH(count_panel)(slices, first);
}

Matrix<size_t> pair_counts(const BitSlices& slices) {
  Matrix<size_t> counts(slices.columns, slices.columns);
  const auto set = [&](size_t i, size_t j, size_t count) { counts(i, j) = counts(j, i) = count; };
  parallel_for_unless_brief(slices.values.size() * slices.columns / 50, pair_panels(slices),
                            [&](size_t panel) { visit_pair_panel(slices, panel, set); });
  return counts;
}

}  // namespace abstrata
#endif

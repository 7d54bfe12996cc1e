#include "kernels/row_sums.h"

#include <algorithm>
#include <array>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/row_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/shorts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_AVX3_DL
using Positions = hn::ScalableTag<uint16_t>;

HWY_INLINE hn::Vec<Positions> set_positions(uint32_t bits, hn::Vec<Positions> first) {
  const auto all = hn::Add(first, hn::Iota(Positions(), 0));
  return hn::CompressBits(all, reinterpret_cast<const uint8_t*>(&bits));
}
#else
// Without an instruction for it, a table of bytes beats Highway's emulation.
using Positions = hn::FixedTag<uint16_t, 8>;

alignas(64) constexpr auto positions_in_byte = [] {
  std::array<uint16_t, 256 * 8> table{};
  for (size_t byte = 0; byte < 256; ++byte) {
    for (size_t bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit) % 2 != 0) table[8 * byte + count++] = bit;
    }
  }
  return table;
}();

HWY_INLINE hn::Vec<Positions> set_positions(uint32_t bits, hn::Vec<Positions> first) {
  return hn::Add(first, hn::Load(Positions(), &positions_in_byte[8 * size_t{bits}]));
}
#endif

/// Lists the bits that turned on and those that turned off, and pads the shorter list with
/// `zero_row`, so that one loop serves both. Returns their length.
HWY_INLINE size_t list_changes(std::span<const uint64_t> now, uint64_t* before, size_t zero_row,
                               uint16_t* on, uint16_t* off) {
  constexpr Positions tag;
  constexpr size_t width = hn::MaxLanes(tag);
  constexpr uint64_t piece = (uint64_t{1} << width) - 1;
  size_t on_count = 0;
  size_t off_count = 0;
  auto first = hn::Zero(tag);
  for (const uint64_t word : now) {
    const uint64_t rose = word & ~*before;
    const uint64_t fell = *before & ~word;
    *before++ = word;
#pragma GCC unroll 8
    for (size_t shift = 0; shift < 64; shift += width) {
      hn::StoreU(set_positions((rose >> shift) & piece, first), tag, on + on_count);
      hn::StoreU(set_positions((fell >> shift) & piece, first), tag, off + off_count);
      on_count += hwy::PopCount((rose >> shift) & piece);
      off_count += hwy::PopCount((fell >> shift) & piece);
      first = hn::Add(first, hn::Set(tag, width));
    }
  }
  const size_t length = std::max(on_count, off_count);
  uint16_t* const shorter = on_count < off_count ? on : off;
  size_t filled = std::min(on_count, off_count);
  do {
    hn::StoreU(hn::Set(shorts, zero_row), shorts, reinterpret_cast<int16_t*>(shorter + filled));
    filled += short_lanes;
  } while (filled < length);
  return length;
}

/// Applies the changes to `Count` panels. All the sums are done before the next panels are
/// touched, so that these stay in the nearest cache.
template <size_t Count>
HWY_NOINLINE void apply_changes(const RowTable& table, size_t panel, RowSums& state) {
  std::array<const int16_t*, Count> rows;
  for (size_t i = 0; i < Count; ++i) rows[i] = table.rows.line(panel + i, 0);
  for (size_t row = 0; row < state.sums.rows(); ++row) {
    Line sums[Count];
#pragma GCC unroll 8
    for (size_t i = 0; i < Count; ++i) {
      sums[i] = Line::load(state.current ? state.sums.line(panel + i, row)
                                         : table.offset.line(panel + i, 0));
    }
    const uint16_t* const on = &state.changes(2 * row, 0);
    const uint16_t* const off = &state.changes(2 * row + 1, 0);
    const size_t count = state.change_counts[row];
    for (size_t change = 0; change < count; ++change) {
      const size_t added = on[change] * panel_width;
      const size_t removed = off[change] * panel_width;
#pragma GCC unroll 8
      for (size_t i = 0; i < Count; ++i) {
        sums[i] = sums[i] + (Line::load(rows[i] + added) - Line::load(rows[i] + removed));
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < Count; ++i) sums[i].store(state.sums.line(panel + i, row));
  }
}

}  // namespace

void follow_changes(const RowTable& table, const BitMatrix& bits, RowSums& state) {
  if (!state.current) std::ranges::fill(state.counted.words(), 0);
  for (size_t row = 0; row < bits.rows(); ++row) {
    state.change_counts[row] =
        list_changes(bits.row(row), state.counted.row(row).data(), table.rows.rows() - 1,
                     &state.changes(2 * row, 0), &state.changes(2 * row + 1, 0));
  }
  const size_t panels = table.rows.panels();
  for (size_t panel = 0; panel + 2 <= panels; panel += 2) apply_changes<2>(table, panel, state);
  if (panels % 2 != 0) apply_changes<1>(table, panels - 1, state);
  state.current = true;
}

void tabulate(RowTable& table) {
  for (size_t panel = 0; panel < table.subsets.panels(); ++panel) {
    tabulate_subsets(table.rows.line(panel, 0), table.subsets.rows() / 16,
                     table.subsets.line(panel, 0));
  }
}

void look_up(const RowTable& table, const BitMatrix& bits, Panels<int16_t>& sums) {
  const size_t quarters = table.subsets.rows() / 64;
  const size_t words_per_row = bits.words_per_row();
  for (size_t panel = 0; panel < sums.panels(); ++panel) {
    const Line offset = Line::load(table.offset.line(panel, 0));
    const int16_t* const subsets = table.subsets.line(panel, 0);
    const uint64_t* words = bits.words().data();
    int16_t* sum = sums.line(panel, 0);
    for (size_t left = bits.rows(); left > 0; --left, words += words_per_row, sum += panel_width) {
      (offset + look_up_subsets(subsets, words, quarters)).store(sum);
    }
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(follow_changes);
HWY_EXPORT(tabulate);
HWY_EXPORT(look_up);

RowTable::RowTable(size_t row_count, size_t columns)
    : rows(whole_panels(row_count) + 1, columns), offset(1, columns) {
  // Look-ups cost as much as a quarter of the bits changing, and four times the memory.
  if (row_count <= 256 && row_count * columns <= 40000) {
    subsets = Panels<int16_t>((row_count + 15) / 16 * 64, columns);
  }
}

void RowTable::prepare() { ABSTRATA_DISPATCH(tabulate)(*this); }

RowSums::RowSums(const RowTable& table, const BitMatrix& bits)
    : sums(bits.rows(), table.rows.columns()) {
  if (table.subsets.rows() > 0) return;
  counted = BitMatrix(bits.rows(), bits.columns());
  // Lists are written a vector at a time, which may reach past their end.
  changes = Matrix<uint16_t>(2 * bits.rows(), bits.columns() + panel_width);
  change_counts.resize(bits.rows());
}

const Panels<int16_t>& RowSums::update(const RowTable& table, const BitMatrix& bits) {
  if (table.subsets.rows() > 0) {
    ABSTRATA_DISPATCH(look_up)(table, bits, sums);
  } else {
    ABSTRATA_DISPATCH(follow_changes)(table, bits, *this);
  }
  return sums;
}

}  // namespace abstrata
#endif

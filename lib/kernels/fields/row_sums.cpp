#include "kernels/fields/row_sums.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fields/row_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fields/bernoulli-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

// `append_positions` writes `first` + the position of each set bit, and returns the list's new end.
// It may write up to 32 entries beyond that.
#if HWY_TARGET == HWY_AVX3_DL
constexpr hn::ScalableTag<uint16_t> positions;

HWY_INLINE uint16_t* append_positions(uint64_t word, hn::Vec<decltype(positions)> first,
                                      uint16_t* list) {
  const hn::ScalableTag<uint8_t> bytes;
  const hn::Half<decltype(bytes)> half;
  const auto set = hn::CompressBits(hn::Iota(bytes, 0), reinterpret_cast<const uint8_t*>(&word));
  const size_t count = hwy::PopCount(word);
  hn::StoreU(first + hn::PromoteTo(positions, hn::LowerHalf(half, set)), positions, list);
  if (count > 32) {
    hn::StoreU(first + hn::PromoteTo(positions, hn::UpperHalf(half, set)), positions, list + 32);
  }
  return list + count;
}
#else
// Without an instruction for it, a table of bytes beats Highway's emulation.
constexpr hn::FixedTag<uint16_t, 8> positions;

alignas(64) constexpr auto positions_in_byte = [] {
  std::array<uint16_t, 256 * 8> table{};
  for (size_t byte = 0; byte < 256; ++byte) {
    for (size_t bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit) % 2 != 0) table[8 * byte + count++] = bit;
    }
  }
  return table;
}();

HWY_INLINE uint16_t* append_positions(uint64_t word, hn::Vec<decltype(positions)> first,
                                      uint16_t* list) {
#pragma GCC unroll 8
  for (size_t shift = 0; shift < 64; shift += 8, first += hn::Set(positions, 8)) {
    const size_t byte = (word >> shift) & 0xff;
    hn::StoreU(first + hn::Load(positions, &positions_in_byte[8 * byte]), positions, list);
    list += hwy::PopCount(byte);
  }
  return list;
}
#endif

/// Lists the bits that turned on in `row`, and those that turned off, padded with `zero_row` to a
/// multiple of four.
HWY_INLINE void list_changes(const BitMatrix& bits, size_t row, uint64_t zero_row, RowSums& state) {
  uint16_t* const lists[2] = {&state.changes(2 * row, 0), &state.changes(2 * row + 1, 0)};
  uint16_t* ends[2] = {lists[0], lists[1]};
  uint64_t* before = state.counted.row(row).data();
  auto first = hn::Zero(positions);
  for (const uint64_t word : bits.row(row)) {
    const uint64_t old = std::exchange(*before++, word);
    ends[0] = append_positions(word & ~old, first, ends[0]);
    ends[1] = append_positions(old & ~word, first, ends[1]);
    first += hn::Set(positions, 64);
  }
  const uint64_t padding = zero_row * 0x0001000100010001;
#pragma GCC unroll 2
  for (size_t i = 0; i < 2; ++i) {
    std::memcpy(ends[i], &padding, sizeof padding);
    state.change_counts[2 * row + i] = ends[i] - lists[i];
  }
}

/// The sum of the four rows that `list` starts with, in each of the `panels`.
template <size_t Count>
HWY_INLINE Lines<Count> four_rows(const std::array<const char*, Count> panels,
                                  const uint16_t* list) {
  // Loads are the bottleneck, so four row numbers share one.
  uint64_t four = 0;
  std::memcpy(&four, list, sizeof four);
  const auto row = [=](int entry) HWY_ATTR {
    const uint64_t offset = std::rotr(four, 16 * entry - 6) & (0xffff << 6);
    return Lines<Count>::from([=](size_t column) HWY_ATTR {
      const auto* line = reinterpret_cast<const int16_t*>(panels[column / panel_width] + offset);
      return hn::Load(shorts, line + column % panel_width);
    });
  };
  return row(0) + row(1) + row(2) + row(3);
}

// The functions below call `use(row, panel, sums)` while the sums are still in registers.

/// Applies the changes to `Count` panels. All the sums are done before the next panels are
/// touched, so that these stay in the nearest cache.
template <size_t Count, class Use>
HWY_NOINLINE HWY_FLATTEN void apply_changes(const RowTable& table, size_t panel, RowSums& state,
                                            const Use use) {
  std::array<const char*, Count> panels;
#pragma GCC unroll 4
  for (size_t i = 0; i < Count; ++i)
    panels[i] = reinterpret_cast<const char*>(table.rows.line(panel + i, 0));
  const size_t count = state.sums.rows();
  const bool current = state.current;
  const int16_t* const offset = table.offset.line(panel, 0);
  int16_t* result = state.sums.line(panel, 0);
  const size_t list_stride = state.changes.columns;
  const uint16_t* list = state.changes.values.data();
  const size_t* lengths = state.change_counts.data();

  for (size_t row = 0; row < count; ++row, result += panel_width, lengths += 2) {
    auto sums = Lines<Count>::load(current ? result : offset, (current ? count : 1) * panel_width);
    for (const uint16_t *on = list, *end = list + lengths[0]; on < end; on += 4) {
      sums = sums + four_rows(panels, on);
    }
    list += list_stride;
    for (const uint16_t *off = list, *end = list + lengths[1]; off < end; off += 4) {
      sums = sums - four_rows(panels, off);
    }
    list += list_stride;
    sums.store(result, count * panel_width);
    use(row, panel, sums);
  }
}

template <class Use>
void follow_changes(const RowTable& table, const BitMatrix& bits, RowSums& state, const Use& use) {
  if (!state.current) std::ranges::fill(state.counted.words(), 0);
  for (size_t row = 0; row < bits.rows(); ++row) {
    list_changes(bits, row, table.rows.rows() - 1, state);
  }
  const size_t panels = table.rows.panels();
  for (size_t panel = 0; panel + 2 <= panels; panel += 2)
    apply_changes<2>(table, panel, state, use);
  if (panels % 2 != 0) apply_changes<1>(table, panels - 1, state, use);
  state.current = true;
}

template <class Use>
HWY_NOINLINE HWY_FLATTEN void look_up(const RowTable& table, const BitMatrix& bits,
                                      Panels<int16_t>& sums, const Use use) {
  const size_t quarters = table.subsets.rows() / 64;
  const size_t words_per_row = bits.words_per_row();
  const size_t count = bits.rows();
  for (size_t panel = 0; panel < sums.panels(); ++panel) {
    const Line offset = Line::load(table.offset.line(panel, 0));
    const int16_t* const subsets = table.subsets.line(panel, 0);
    const uint64_t* words = bits.words().data();
    int16_t* result = sums.line(panel, 0);
    for (size_t row = 0; row < count; ++row, words += words_per_row, result += panel_width) {
      const Line sum = offset + look_up_subsets(subsets, words, quarters);
      sum.store(result);
      use(row, panel, sum);
    }
  }
}

template <class Use>
void sum_rows(const RowTable& table, const BitMatrix& bits, RowSums& state, const Use& use) {
  if (table.subsets.rows() > 0) {
    look_up(table, bits, state.sums, use);
  } else {
    follow_changes(table, bits, state, use);
  }
}

}  // namespace

void update_sums(const RowTable& table, const BitMatrix& bits, RowSums& state) {
  sum_rows(table, bits, state, [](size_t, size_t, const auto&) HWY_ATTR {});
}

void update_and_draw(const RowTable& table, const BitMatrix& bits, RowSums& state, FieldScale scale,
                     std::span<RandomLanes> streams, BitMatrix& drawn) {
  sum_rows(table, bits, state, BitDrawer(scale, streams, drawn));
  clear_padding(drawn);
}

void tabulate(RowTable& table) {
  for (size_t panel = 0; panel < table.subsets.panels(); ++panel) {
    tabulate_subsets(table.rows.line(panel, 0), table.subsets.rows() / 16,
                     table.subsets.line(panel, 0));
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(update_sums);
HWY_EXPORT(tabulate);
HWY_EXPORT(update_and_draw);

RowTable::RowTable(size_t row_count, size_t columns)
    : rows(whole_panels(row_count) + 1, columns), offset(1, columns) {
  // Look-ups cost as much as a quarter of the bits changing, and four times the memory.
  if (row_count <= 256 && row_count * columns <= 20000) {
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
  change_counts.resize(2 * bits.rows());
}

const Panels<int16_t>& RowSums::update(const RowTable& table, const BitMatrix& bits) {
  ABSTRATA_DISPATCH(update_sums)(table, bits, *this);
  return sums;
}

void RowSums::draw(const RowTable& table, const BitMatrix& bits, FieldScale scale,
                   std::span<RandomLanes> streams, BitMatrix& drawn) {
  ABSTRATA_DISPATCH(update_and_draw)(table, bits, *this, scale, streams, drawn);
}

}  // namespace abstrata
#endif

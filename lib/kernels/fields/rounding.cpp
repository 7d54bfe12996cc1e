#include "kernels/fields/rounding.h"

#include <cstring>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fields/rounding.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fields/shorts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

constexpr size_t block_size = panel_width * panel_width;

HWY_INLINE void round_block(const float* values, float factor, int16_t* rounded) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<int16_t, decltype(floats)> halves;
  // Adding 1.5 x 2^23 leaves the nearest integer in the low bits; demoting then saturates.
  const auto shift = hn::Set(floats, 0x1.8p23F);
  const hn::RebindToSigned<decltype(floats)> integers;
#pragma GCC unroll 4
  for (size_t i = 0; i < block_size; i += hn::Lanes(floats)) {
    const auto scaled = hn::Mul(hn::Load(floats, values + i), hn::Set(floats, factor));
    const auto whole =
        hn::Sub(hn::BitCast(integers, hn::Add(scaled, shift)), hn::BitCast(integers, shift));
    hn::Store(hn::DemoteTo(halves, whole), halves, rounded + i);
  }
}

/// Interleaves the lanes, of type `Lane`, of the vectors that are `Distance` apart.
template <class Lane, size_t Distance>
HWY_INLINE void interleave(ShortVector (&vectors)[8]) {
  const hn::Repartition<Lane, Shorts> tag;
  ShortVector mixed[8];
#pragma GCC unroll 4
  for (size_t pair = 0; pair < 4; ++pair) {
    const size_t start = pair / Distance * 2 * Distance;
    const auto a = hn::BitCast(tag, vectors[start + pair % Distance]);
    const auto b = hn::BitCast(tag, vectors[start + pair % Distance + Distance]);
    mixed[2 * pair] = hn::BitCast(shorts, hn::InterleaveLower(tag, a, b));
    mixed[2 * pair + 1] = hn::BitCast(shorts, hn::InterleaveUpper(tag, a, b));
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) vectors[i] = mixed[i];
}

/// Transposes the 8 x 8 tiles in registers, and then moves each to its place.
HWY_INLINE void transpose_shorts(const int16_t* block, int16_t* result) {
  HWY_ALIGN_MAX int16_t tiles[block_size];
  for (size_t row = 0; row < panel_width; row += 8) {
    for (size_t lane = 0; lane < panel_width; lane += short_lanes) {
      const size_t corner = row * panel_width + lane;
      ShortVector vectors[8];
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i)
        vectors[i] = hn::Load(shorts, block + corner + i * panel_width);
      interleave<uint16_t, 1>(vectors);
      interleave<uint32_t, 2>(vectors);
      interleave<uint64_t, 4>(vectors);
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i)
        hn::Store(vectors[i], shorts, tiles + corner + i * panel_width);
    }
  }
  for (size_t row = 0; row < panel_width; ++row) {
    const int16_t* const source = tiles + row % 8 * panel_width + row / 8 * 8;
#pragma GCC unroll 4
    for (size_t column = 0; column < panel_width; column += 8) {
      std::memcpy(result + row * panel_width + column, source + column * panel_width, 16);
    }
  }
}

HWY_INLINE void add_to_totals(const int16_t* block, SignedTotals& totals, size_t panel) {
  const hn::RebindToUnsigned<Shorts> sizes;
  for (size_t lane = 0; lane < panel_width; lane += short_lanes) {
    auto gains = hn::Load(sizes, totals.line(panel, 0) + lane);
    auto losses = hn::Load(sizes, totals.line(panel, 1) + lane);
#pragma GCC unroll 4
    for (size_t row = 0; row < panel_width; ++row) {
      const ShortVector value = hn::Load(shorts, block + row * panel_width + lane);
      const ShortVector gain = hn::Max(value, hn::Zero(shorts));
      gains = hn::SaturatedAdd(gains, hn::BitCast(sizes, gain));
      losses = hn::SaturatedAdd(losses, hn::BitCast(sizes, hn::Sub(gain, value)));
    }
    hn::Store(gains, sizes, totals.line(panel, 0) + lane);
    hn::Store(losses, sizes, totals.line(panel, 1) + lane);
  }
}

}  // namespace

void round_panel(const Panels<float>& values, size_t panel, float factor,
                 const RoundedMatrix& out) {
  for (size_t block = 0; block < values.rows() / panel_width; ++block) {
    int16_t* const straight = out.straight.line(panel, block * panel_width);
    int16_t* const transposed = out.transposed.line(block, panel * panel_width);
    round_block(values.line(panel, block * panel_width), factor, straight);
    transpose_shorts(straight, transposed);
    add_to_totals(straight, out.straight_totals, panel);
    add_to_totals(transposed, out.transposed_totals, block);
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(round_panel);

void round_panel(const Panels<float>& values, size_t panel, float factor,
                 const RoundedMatrix& out) {
  ABSTRATA_DISPATCH(round_panel)(values, panel, factor, out);
}

}  // namespace abstrata
#endif

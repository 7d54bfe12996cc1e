// Included once for each instruction set, after <hwy/highway.h>.
#if defined(ABSTRATA_BERNOULLI_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ABSTRATA_BERNOULLI_INL
#undef ABSTRATA_BERNOULLI_INL
#else
#define ABSTRATA_BERNOULLI_INL
#endif

#include <hwy/highway.h>

#include "kernels/fields/bernoulli.h"
#include "kernels/fields/shorts-inl.h"
#include "kernels/random_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {

/// sigmoid(-|field|) x 32768. Its eighth root is smooth enough for a minimax quintic.
class SigmoidTail {
 public:
  HWY_INLINE explicit SigmoidTail(FieldScale scale)
      : limit_(hn::Set(shorts, 32767 / scale.multiple)),
        stretch_(hn::Set(shorts, 2 * scale.multiple)) {}

  template <size_t Count>
  HWY_INLINE Lines<Count> operator()(const Lines<Count>& fields) const {
    using L = Lines<Count>;
    const L x = L::from([&](size_t column) HWY_ATTR {
      const ShortVector size = hn::Mul(hn::Min(hn::Abs(fields.at(column)), limit_), stretch_);
      return hn::Xor(size, hn::SignBit(shorts));  // From -1 to 1.
    });
    L y = L::all(1079) * x + L::all(-2456);
    y = y * x + L::all(-2250);
    y = y * x + L::all(3801);
    y = y * x + L::all(-11035);
    y = y * x + L::all(16496);
    y = y * y;
    y = y * y;
    return y * y;
  }

 private:
  ShortVector limit_;
  ShortVector stretch_;
};

/// Uniform on 0 to 2^`bits` - 1. Each panel takes one step of the stream.
template <size_t Count>
HWY_INLINE Lines<Count> uniform(RandomLanes& stream, int bits) {
  Lines<Count> draws;
#pragma GCC unroll 4
  for (size_t part = 0; part < Line::vectors; ++part) {
    RandomVectors random(stream, 2 * part * short_lanes);
#pragma GCC unroll 4
    for (size_t panel = 0; panel < Count; ++panel) {
      const auto draw = random.next(hn::RebindToUnsigned<Shorts>());
      draws.parts[panel * Line::vectors + part] =
          hn::BitCast(shorts, hn::ShiftRightSame(draw, 16 - bits));
    }
  }
  return draws;
}

/// Draws a bit matrix from its fields, which must come in the order of their panels.
class BitDrawer {
 public:
  HWY_INLINE BitDrawer(FieldScale scale, std::span<RandomLanes> streams, BitMatrix& bits)
      : tail_(scale),
        streams_(streams.data()),
        bytes_(reinterpret_cast<uint8_t*>(bits.words().data())),
        row_bytes_(8 * bits.words_per_row()) {}

  template <size_t Count>
  HWY_INLINE void operator()(size_t row, size_t panel, const Lines<Count>& fields) const {
    // A draw below the tail turns the likelier value into the other.
    const Lines<Count> margins = uniform<Count>(streams_[row], 15) - tail_(fields);
    uint8_t* const bytes = bytes_ + row * row_bytes_ + panel * panel_width / 8;
#pragma GCC unroll 8
    for (size_t column = 0; column < Count * panel_width; column += short_lanes) {
      const ShortVector signs = hn::Xor(margins.at(column), fields.at(column));
      hn::StoreMaskBits(shorts, hn::Gt(signs, hn::Set(shorts, -1)), bytes + column / 8);
    }
  }

 private:
  SigmoidTail tail_;
  RandomLanes* streams_;
  uint8_t* bytes_;
  size_t row_bytes_;
};

/// Clears what a `BitDrawer` drew beyond the last column.
HWY_INLINE void clear_padding(BitMatrix& bits) {
  const uint64_t kept = ~uint64_t{0} >> (64 * bits.words_per_row() - bits.columns());
  for (size_t row = 0; row < bits.rows(); ++row) bits.row(row).back() &= kept;
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#include "kernels/bernoulli.h"

#include <bit>
#include <cstdlib>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bernoulli.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/random_lanes-inl.h"
#include "kernels/shorts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

/// sigmoid(-|field|) x 32768. Its eighth root is smooth enough for a minimax quintic.
class SigmoidTail {
 public:
  HWY_INLINE explicit SigmoidTail(FieldScale scale)
      : limit_(hn::Set(shorts, 32767 / scale.multiple)),
        stretch_(hn::Set(shorts, 2 * scale.multiple)) {}

  HWY_INLINE ShortVector operator()(ShortVector field) const {
    const ShortVector size = hn::Mul(hn::Min(hn::Abs(field), limit_), stretch_);
    const ShortVector x = hn::Xor(size, hn::SignBit(shorts));  // From -1 to 1.
    ShortVector y = hn::Set(shorts, 1079);
    y = hn::Add(hn::MulFixedPoint15(y, x), hn::Set(shorts, -2456));
    y = hn::Add(hn::MulFixedPoint15(y, x), hn::Set(shorts, -2250));
    y = hn::Add(hn::MulFixedPoint15(y, x), hn::Set(shorts, 3801));
    y = hn::Add(hn::MulFixedPoint15(y, x), hn::Set(shorts, -11035));
    y = hn::Add(hn::MulFixedPoint15(y, x), hn::Set(shorts, 16496));
    y = hn::MulFixedPoint15(y, y);
    y = hn::MulFixedPoint15(y, y);
    return hn::MulFixedPoint15(y, y);
  }

 private:
  ShortVector limit_;
  ShortVector stretch_;
};

/// Uniform on 0 to 2^`bits` - 1.
HWY_INLINE ShortVector uniform(RandomVectors& random, int bits) {
  const auto draw = random.next(hn::RebindToUnsigned<Shorts>());
  return hn::BitCast(shorts, hn::ShiftRightSame(draw, 16 - bits));
}

}  // namespace

void draw_bits(const Panels<int16_t>& fields, FieldScale scale, std::span<RandomLanes> streams,
               BitMatrix& bits) {
  const SigmoidTail tail(scale);
  const size_t rows = fields.rows();
  const size_t panels = fields.panels();
  const size_t words = bits.words_per_row();
  const int16_t* const first_field = fields.line(0, 0);
  uint64_t* const first_word = bits.words().data();
  for (size_t lane = 0; lane < panel_width; lane += short_lanes) {
    for (size_t row = 0; row < rows; ++row) {
      RandomVectors random(streams[row], 2 * lane);
      const int16_t* line = first_field + row * panel_width + lane;
      auto* const bytes = reinterpret_cast<uint8_t*>(first_word + row * words) + lane / 8;
      for (size_t panel = 0; panel < panels; ++panel, line += rows * panel_width) {
        const ShortVector field = hn::Load(shorts, line);
        // A draw below the tail turns the likelier value into the other.
        const ShortVector signs = hn::Xor(hn::Sub(uniform(random, 15), tail(field)), field);
        hn::StoreMaskBits(shorts, hn::Gt(signs, hn::Set(shorts, -1)), bytes + 4 * panel);
      }
    }
  }
  const uint64_t kept = ~uint64_t{0} >> (64 * words - bits.columns());
  for (size_t row = 1; row <= rows; ++row) first_word[row * words - 1] &= kept;
}

void draw_probabilities(const Panels<int16_t>& fields, FieldScale scale,
                        std::span<RandomLanes> streams, int certainty,
                        Panels<int16_t>& probabilities, size_t first_row) {
  const SigmoidTail tail(scale);
  const int dropped = 15 - std::countr_zero(static_cast<unsigned>(std::abs(certainty)));
  const ShortVector whole = hn::Set(shorts, std::abs(certainty));
  const ShortVector sign = hn::Set(shorts, certainty < 0 ? -1 : 1);
  const hn::RebindToUnsigned<Shorts> sizes;
  const size_t rows = fields.rows();
  const size_t panels = fields.panels();
  const size_t stride = probabilities.rows() * panel_width;
  const auto last_width = hn::Set(shorts, fields.columns() - (panels - 1) * panel_width);
  for (size_t lane = 0; lane < panel_width; lane += short_lanes) {
    const ShortVector last_sign = hn::IfThenElseZero(hn::Iota(shorts, lane) < last_width, sign);
    for (size_t row = 0; row < rows; ++row) {
      RandomVectors random(streams[row], 2 * lane);
      const int16_t* const from = fields.line(0, row) + lane;
      int16_t* const to = probabilities.line(0, first_row + row) + lane;
      for (size_t panel = 0; panel < panels; ++panel) {
        const ShortVector field = hn::Load(shorts, from + panel * rows * panel_width);
        const auto sum = hn::BitCast(sizes, tail(field) + uniform(random, dropped));
        const ShortVector small = hn::BitCast(shorts, hn::ShiftRightSame(sum, dropped));
        const ShortVector value = hn::IfThenElse(field < hn::Zero(shorts), small, whole - small);
        hn::Store(value * (panel + 1 < panels ? sign : last_sign), shorts, to + panel * stride);
      }
    }
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(draw_bits);
HWY_EXPORT(draw_probabilities);

void draw_bits(const Panels<int16_t>& fields, FieldScale scale, std::span<RandomLanes> streams,
               BitMatrix& bits) {
  ABSTRATA_DISPATCH(draw_bits)(fields, scale, streams, bits);
}

void draw_probabilities(const Panels<int16_t>& fields, FieldScale scale,
                        std::span<RandomLanes> streams, int certainty,
                        Panels<int16_t>& probabilities, size_t first_row) {
  ABSTRATA_DISPATCH(draw_probabilities)
  (fields, scale, streams, certainty, probabilities, first_row);
}

}  // namespace abstrata
#endif

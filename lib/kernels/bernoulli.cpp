#include "kernels/bernoulli.h"

#include <bit>
#include <cstdlib>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bernoulli.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/random_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

using Shorts = hn::ScalableTag<int16_t>;
using Vector = hn::Vec<Shorts>;
constexpr Shorts shorts;
constexpr size_t lanes = hn::MaxLanes(shorts);

/// sigmoid(-|field|) x 32768. Its eighth root is smooth enough for a minimax quintic.
class SigmoidTail {
 public:
  HWY_INLINE explicit SigmoidTail(FieldScale scale)
      : limit_(hn::Set(shorts, 32767 / scale.multiple)),
        stretch_(hn::Set(shorts, 2 * scale.multiple)) {}

  HWY_INLINE Vector operator()(Vector field) const {
    const Vector size = hn::Mul(hn::Min(hn::Abs(field), limit_), stretch_);
    const Vector x = hn::Xor(size, hn::SignBit(shorts));  // From -1 to 1.
    Vector y = hn::Set(shorts, 1079);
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
  Vector limit_;
  Vector stretch_;
};

/// Uniform on 0 to 2^`bits` - 1.
HWY_INLINE Vector uniform(RandomVectors& random, int bits) {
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
  for (size_t lane = 0; lane < panel_width; lane += lanes) {
    for (size_t row = 0; row < rows; ++row) {
      RandomVectors random(streams[row], 2 * lane);
      const int16_t* line = first_field + row * panel_width + lane;
      auto* const bytes = reinterpret_cast<uint8_t*>(first_word + row * words) + lane / 8;
      for (size_t panel = 0; panel < panels; ++panel, line += rows * panel_width) {
        const Vector field = hn::Load(shorts, line);
        // A draw below the tail turns the likelier value into the other.
        const Vector signs = hn::Xor(hn::Sub(uniform(random, 15), tail(field)), field);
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
  const Vector whole = hn::Set(shorts, std::abs(certainty));
  const Vector sign = hn::Set(shorts, certainty < 0 ? -1 : 1);
  const hn::RebindToUnsigned<Shorts> unsigned_shorts;
  for (size_t lane = 0; lane < panel_width; lane += lanes) {
    for (size_t row = 0; row < fields.rows(); ++row) {
      RandomVectors random(streams[row], 2 * lane);
      for (size_t panel = 0; panel < fields.panels(); ++panel) {
        const Vector field = hn::Load(shorts, fields.line(panel, row) + lane);
        const auto sum =
            hn::BitCast(unsigned_shorts, hn::Add(tail(field), uniform(random, dropped)));
        const Vector small = hn::BitCast(shorts, hn::ShiftRightSame(sum, dropped));
        const Vector value =
            hn::IfThenElse(hn::Lt(field, hn::Zero(shorts)), small, hn::Sub(whole, small));
        hn::Store(hn::Mul(value, sign), shorts, probabilities.line(panel, first_row + row) + lane);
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

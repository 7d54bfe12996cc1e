#include "kernels/fields/bernoulli.h"

#include <bit>
#include <cstdlib>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fields/bernoulli.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fields/bernoulli-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {

void draw_bits(const Panels<int16_t>& fields, FieldScale scale, std::span<RandomLanes> streams,
               BitMatrix& bits) {
  const BitDrawer draw(scale, streams, bits);
  const size_t rows = fields.rows();
  const size_t panels = fields.panels();
  for (size_t panel = 0; panel < panels; panel += 2) {
    const int16_t* const lines = fields.line(panel, 0);
    for (size_t row = 0; row < rows; ++row) {
      if (panel + 1 < panels) {
        draw(row, panel, Lines<2>::load(lines + row * panel_width, rows * panel_width));
      } else {
        draw(row, panel, Line::load(lines + row * panel_width));
      }
    }
  }
  clear_padding(bits);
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
  for (size_t panel = 0; panel < fields.panels(); ++panel) {
    const auto width =
        hn::Set(shorts, std::min(panel_width, fields.columns() - panel * panel_width));
    const Line signs = Line::from([&](size_t column) HWY_ATTR {
      return hn::IfThenElseZero(hn::Iota(shorts, column) < width, sign);
    });
    const int16_t* const from = fields.line(panel, 0);
    int16_t* const to = probabilities.line(panel, first_row);
    for (size_t row = 0; row < rows; ++row) {
      const Line field = Line::load(from + row * panel_width);
      const Line sum = tail(field) + uniform<1>(streams[row], dropped);
      const Line values = Line::from([&](size_t column) HWY_ATTR {
        const auto small =
            hn::BitCast(shorts, hn::ShiftRightSame(hn::BitCast(sizes, sum.at(column)), dropped));
        return signs.at(column) *
               hn::IfThenElse(field.at(column) < hn::Zero(shorts), small, whole - small);
      });
      values.store(to + row * panel_width);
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

#include "kernels/fields/ascent.h"

#include <algorithm>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fields/ascent.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fields/shorts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

using Floats = hn::ScalableTag<float>;
using Integers = hn::ScalableTag<int32_t>;
constexpr Floats floats;
constexpr Integers integers;
constexpr size_t float_lanes = hn::MaxLanes(floats);
constexpr size_t float_parts = panel_width / float_lanes;

/// A row of selectors x terms, in 32 bits.
struct WideLine {
  hn::Vec<Integers> parts[float_parts];
};

HWY_INLINE WideLine selected_sum(const int16_t* subsets, const uint64_t* words, size_t quarters) {
  const hn::Half<Shorts> half;
  WideLine sum;
#pragma GCC unroll 8
  for (auto& part : sum.parts) part = hn::Zero(integers);
  for (size_t first = 0; first < quarters; first += 8) {
    const Line piece = look_up_subsets(subsets + first * 64 * panel_width, words + first / 4,
                                       std::min<size_t>(8, quarters - first));
#pragma GCC unroll 4
    for (size_t i = 0; i < Line::vectors; ++i) {
      const ShortVector both = piece.at(i * short_lanes);
      sum.parts[2 * i] += hn::PromoteTo(integers, hn::LowerHalf(half, both));
      sum.parts[2 * i + 1] += hn::PromoteTo(integers, hn::UpperHalf(half, both));
    }
  }
  return sum;
}

HWY_INLINE hn::Vec<Floats> accelerate(hn::Vec<Floats> change, float momentum, float* velocity) {
  change += hn::Set(floats, momentum) * hn::Load(floats, velocity);
  // Left to fade, velocities would become subnormal, which is slow on many CPUs.
  change = hn::IfThenZeroElse(hn::Abs(change) < hn::Set(floats, 1e-20F), change);
  hn::Store(change, floats, velocity);
  return change;
}

/// `Plain` leaves out momentum, decay and corrections.
template <bool Plain>
HWY_NOINLINE void ascend_rows(const Gradient& gradient, AscentRule rule, size_t panel,
                              const int16_t* subsets, float* values, float* velocity) {
  const size_t quarters = (gradient.selectors.columns() + 15) / 16;
  const size_t words_per_row = gradient.selectors.words_per_row();
  const size_t rows = gradient.selectors.rows();
  const uint64_t* words = gradient.selectors.words().data();
  const auto unit = hn::Set(floats, gradient.unit * rule.rate);
  for (size_t row = 0; row < rows; ++row, words += words_per_row) {
    if (Plain && words_per_row <= 2 && (words[0] | words[words_per_row - 1]) == 0) continue;
    const WideLine sum = selected_sum(subsets, words, quarters);
    hn::Vec<Floats> change[float_parts];
    float* const line = values + row * panel_width;
#pragma GCC unroll 8
    for (size_t i = 0; i < float_parts; ++i) {
      change[i] = hn::ConvertTo(floats, sum.parts[i]) * unit;
      if constexpr (!Plain) {
        change[i] -=
            hn::Set(floats, rule.rate * rule.decay) * hn::Load(floats, line + i * float_lanes);
      }
    }
    if constexpr (!Plain) {
      for (const OuterProduct& product : gradient.corrections) {
        const auto left = hn::Set(floats, rule.rate) * hn::Set(floats, product.left[row]);
        const float* const right = &product.right[panel * panel_width];
#pragma GCC unroll 8
        for (size_t i = 0; i < float_parts; ++i) {
          change[i] -= left * hn::LoadU(floats, right + i * float_lanes);
        }
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < float_parts; ++i) {
      const size_t place = row * panel_width + i * float_lanes;
      if (!Plain && velocity != nullptr) {
        change[i] = accelerate(change[i], rule.momentum, velocity + place);
      }
      hn::Store(hn::Load(floats, values + place) + change[i], floats, values + place);
    }
  }
}

}  // namespace

void ascend_panel(const Gradient& gradient, AscentRule rule, size_t panel, Panels<float>& values,
                  Panels<float>& velocity, Panels<int16_t>& workspace) {
  const size_t groups = (gradient.selectors.columns() + 15) / 16 * 4;
  if (workspace.rows() < 16 * groups) workspace = Panels<int16_t>(16 * groups, panel_width);
  int16_t* const subsets = workspace.line(0, 0);
  tabulate_subsets(gradient.terms.line(panel, gradient.first_term), groups, subsets);
  if (rule.momentum == 0 && rule.decay == 0 && gradient.corrections.empty()) {
    ascend_rows<true>(gradient, rule, panel, subsets, values.line(panel, 0), nullptr);
  } else {
    ascend_rows<false>(gradient, rule, panel, subsets, values.line(panel, 0),
                       rule.momentum == 0 ? nullptr : velocity.line(panel, 0));
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(ascend_panel);

void ascend_panel(const Gradient& gradient, AscentRule rule, size_t panel, Panels<float>& values,
                  Panels<float>& velocity, Panels<int16_t>& workspace) {
  ABSTRATA_DISPATCH(ascend_panel)(gradient, rule, panel, values, velocity, workspace);
}

}  // namespace abstrata
#endif

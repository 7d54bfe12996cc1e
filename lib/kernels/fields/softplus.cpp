#include "kernels/fields/softplus.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fields/softplus.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// This one needs highway.h before it.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/fields/bernoulli-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> floats;
constexpr size_t float_lanes = hn::MaxLanes(floats);
constexpr size_t vectors = panel_width / float_lanes;

/// The product of this many panels' factors, each at most 2, fits a double.
constexpr size_t panels_in_run = 31;

/// ln(1 + exp(x)) = max(x, 0) + ln(1 + exp(-|x|)), and the second terms share one logarithm.
HWY_INLINE double softplus_sum(const Panels<float>& table, const float* offset, size_t first_panel,
                               std::span<const size_t> selected) {
  HWY_ALIGN_MAX float sums[panel_width] = {};
  HWY_ALIGN_MAX float products[panel_width];
  std::fill_n(products, panel_width, 1.0F);
  const size_t end = std::min(table.panels(), first_panel + panels_in_run);
  for (size_t panel = first_panel; panel < end; ++panel) {
    hn::Vec<decltype(floats)> x[vectors];
#pragma GCC unroll 8
    for (size_t i = 0; i < vectors; ++i) {
      x[i] = hn::LoadU(floats, offset + panel * panel_width + i * float_lanes);
    }
    for (const size_t row : selected) {
#pragma GCC unroll 8
      for (size_t i = 0; i < vectors; ++i) {
        x[i] += hn::Load(floats, table.line(panel, row) + i * float_lanes);
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < vectors; ++i) {
      float* const sum = sums + i * float_lanes;
      float* const product = products + i * float_lanes;
      const auto odds = hn::Exp(floats, hn::Neg(hn::Min(hn::Abs(x[i]), hn::Set(floats, 40))));
      hn::Store(hn::Load(floats, sum) + hn::Max(x[i], hn::Zero(floats)), floats, sum);
      hn::Store(hn::Load(floats, product) * (odds + hn::Set(floats, 1)), floats, product);
    }
  }
  double sum = 0;
  double product = 1;
  for (size_t i = 0; i < std::min(panel_width, table.columns()); ++i) {
    sum += sums[i];
    product *= products[i];
  }
  return sum + std::log(product);
}

}  // namespace

void add_softplus_sums(const Panels<float>& table, std::span<const float> offset,
                       const BitMatrix& bits, std::span<double> totals) {
  std::vector<float> padded(offset.begin(), offset.end());
  padded.resize(whole_panels(offset.size()), -1000);  // Such a column adds nothing.
  std::vector<size_t> selected(bits.columns());
  for (size_t row = 0; row < bits.rows(); ++row) {
    size_t count = 0;
    for_each_set_bit(bits.row(row), [&](size_t column) { selected[count++] = column; });
    for (size_t panel = 0; panel < table.panels(); panel += panels_in_run) {
      totals[row] += softplus_sum(table, padded.data(), panel, {selected.data(), count});
    }
  }
}

// With t = sigmoid(-|x|), ln(1 + exp(-|x|)) = -ln(1 - t), which a quartic in t follows to 2e-4.
void add_field_softplus_sums(const Panels<int16_t>& fields, FieldScale scale,
                             std::span<double> totals) {
  const SigmoidTail tail(scale);
  const hn::RepartitionToWide<Shorts> integers;
  for (size_t row = 0; row < fields.rows(); ++row) {
    hn::Vec<decltype(integers)> linear[2] = {hn::Zero(integers), hn::Zero(integers)};
    hn::Vec<decltype(integers)> curved[2] = {hn::Zero(integers), hn::Zero(integers)};
    for (size_t panel = 0; panel < fields.panels(); ++panel) {
      const Line x = Line::load(fields.line(panel, row));
      const Line t = tail(x);
      const Line rest =
          t + t * (t * (Line::all(17090) + t * (Line::all(4632) + t * Line::all(23556))));
      const auto width =
          hn::Set(shorts, std::min(panel_width, fields.columns() - panel * panel_width));
#pragma GCC unroll 4
      for (size_t lane = 0; lane < panel_width; lane += short_lanes) {
        const auto counted = hn::IfThenElseZero(hn::Iota(shorts, lane) < width, hn::Set(shorts, 1));
        linear[0] = hn::ReorderWidenMulAccumulate(integers, hn::Max(x.at(lane), hn::Zero(shorts)),
                                                  counted, linear[0], linear[1]);
        curved[0] =
            hn::ReorderWidenMulAccumulate(integers, rest.at(lane), counted, curved[0], curved[1]);
      }
    }
    totals[row] += scale.step() * hn::GetLane(hn::SumOfLanes(integers, linear[0] + linear[1])) +
                   hn::GetLane(hn::SumOfLanes(integers, curved[0] + curved[1])) / 32768.0;
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(add_softplus_sums);
HWY_EXPORT(add_field_softplus_sums);

void add_softplus_sums(const Panels<float>& table, std::span<const float> offset,
                       const BitMatrix& bits, std::span<double> totals) {
  ABSTRATA_DISPATCH(add_softplus_sums)(table, offset, bits, totals);
}

void add_softplus_sums(const Panels<int16_t>& fields, FieldScale scale, std::span<double> totals) {
  ABSTRATA_DISPATCH(add_field_softplus_sums)(fields, scale, totals);
}

}  // namespace abstrata
#endif

#include "kernels/fields/blending.h"

#include <algorithm>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fields/blending.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fields/shorts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {

void blend(const Panels<int16_t>& fields, const Panels<int16_t>& base, int weight,
           Panels<int16_t>& blended) {
  const ShortVector own = hn::Set(shorts, std::min(weight, whole_weight - 1));
  const ShortVector rest = hn::Set(shorts, std::min(whole_weight - weight, whole_weight - 1));
  const size_t size = fields.rows() * panel_width;
  for (size_t panel = 0; panel < fields.panels(); ++panel) {
    const int16_t* const from = fields.line(panel, 0);
    int16_t* const to = blended.line(panel, 0);
    for (size_t lane = 0; lane < panel_width; lane += short_lanes) {
      const auto offset = hn::MulFixedPoint15(hn::Load(shorts, base.line(panel, 0) + lane), rest);
      for (size_t i = lane; i < size; i += panel_width) {
        hn::Store(offset + hn::MulFixedPoint15(hn::Load(shorts, from + i), own), shorts, to + i);
      }
    }
  }
}

void add_selected(const Panels<int16_t>& values, const BitMatrix& bits, double factor,
                  std::span<double> totals) {
  const hn::RepartitionToWide<Shorts> integers;
  for (size_t row = 0; row < bits.rows(); ++row) {
    const auto* const bytes = reinterpret_cast<const uint8_t*>(bits.row(row).data());
    const int16_t* line = values.line(0, values.rows() == 1 ? 0 : row);
    auto first = hn::Zero(integers);
    auto second = hn::Zero(integers);
    for (size_t panel = 0; panel < values.panels(); ++panel, line += values.rows() * panel_width) {
      for (size_t lane = 0; lane < panel_width; lane += short_lanes) {
        const auto set = hn::LoadMaskBits(shorts, bytes + 4 * panel + lane / 8);
        const ShortVector kept = hn::IfThenElseZero(set, hn::Load(shorts, line + lane));
        first = hn::ReorderWidenMulAccumulate(integers, kept, hn::Set(shorts, 1), first, second);
      }
    }
    totals[row] += factor * hn::GetLane(hn::SumOfLanes(integers, first + second));
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(blend);
HWY_EXPORT(add_selected);

void blend(const Panels<int16_t>& fields, const Panels<int16_t>& base, int weight,
           Panels<int16_t>& blended) {
  ABSTRATA_DISPATCH(blend)(fields, base, weight, blended);
}

void add_selected(const Panels<int16_t>& values, const BitMatrix& bits, double factor,
                  std::span<double> totals) {
  ABSTRATA_DISPATCH(add_selected)(values, bits, factor, totals);
}

}  // namespace abstrata
#endif

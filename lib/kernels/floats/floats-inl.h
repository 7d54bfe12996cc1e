// Included once for each instruction set, after <hwy/highway.h>.
#if defined(ABSTRATA_FLOATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ABSTRATA_FLOATS_INL
#undef ABSTRATA_FLOATS_INL
#else
#define ABSTRATA_FLOATS_INL
#endif

#include <hwy/highway.h>

#include "kernels/fused-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> floats;
inline constexpr size_t float_lanes = hn::MaxLanes(floats);
using FloatVector = hn::Vec<hn::ScalableTag<float>>;

HWY_INLINE FloatVector all(float value) { return hn::Set(floats, value); }

/// 2^x to 4 parts in a million, for x below 127. It stops falling at 2^-60, so that no product of
/// two results is subnormal.
HWY_INLINE FloatVector power_of_two(FloatVector x) {
  const hn::ScalableTag<uint32_t> words;
  const FloatVector rounder = all(0x1.8p23F);  // A sum with it has a whole number in its low bits.
  x = hn::Max(x, all(-60));
  const FloatVector whole = x + rounder;
  const FloatVector rest = x - (whole - rounder);
  FloatVector y = fused_multiply_add(all(9.5828e-3F), rest, all(5.590644e-2F));
  y = fused_multiply_add(y, rest, all(0.24024099F));
  y = fused_multiply_add(y, rest, all(0.69312419F));
  y = fused_multiply_add(y, rest, all(1));
  return hn::BitCast(floats, hn::BitCast(words, y) + hn::ShiftLeft<23>(hn::BitCast(words, whole)));
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

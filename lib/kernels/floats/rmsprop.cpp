#include "kernels/floats/rmsprop.h"

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/floats/rmsprop.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/floats/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

HWY_INLINE FloatVector update_mean(float* place, float share, FloatVector newest) {
  FloatVector mean = hn::Load(floats, place);
  mean = fused_multiply_add(all(share), newest - mean, mean);
  // Left to fade, means would become subnormal, which is slow on many CPUs.
  mean = hn::IfThenZeroElse(hn::Abs(mean) < all(1e-15F), mean);
  hn::Store(mean, floats, place);
  return mean;
}

// Division is slow, and the CPU's own approximations differ between instruction sets. Halving or
// negating the bits of a float does so to its logarithm, which is near enough for a step size.

/// 1 / sqrt(x), to 4%.
HWY_INLINE FloatVector rough_inverse_root(FloatVector x) {
  const hn::ScalableTag<uint32_t> words;
  return hn::BitCast(floats, hn::Set(words, 0x5f37642f) - hn::ShiftRight<1>(hn::BitCast(words, x)));
}

/// 1 / x, to 6%.
HWY_INLINE FloatVector rough_inverse(FloatVector x) {
  const hn::ScalableTag<uint32_t> words;
  return hn::BitCast(floats, hn::Set(words, 0x7ef311c7) - hn::BitCast(words, x));
}

}  // namespace

void take_rmsprop_step(const RmspropRule rule, const RmspropArrays arrays) {
  for (size_t i = 0; i < arrays.size; i += float_lanes) {
    const FloatVector gradient = hn::Load(floats, arrays.gradient + i);
    hn::Store(hn::Zero(floats), floats, arrays.gradient + i);
    const FloatVector square = update_mean(arrays.square + i, rule.square_share,
                                           fused_multiply_add(gradient, gradient, all(1e-6F)));
    FloatVector weight = fused_multiply_add(all(rule.rate) * gradient, rough_inverse_root(square),
                                            hn::Load(floats, arrays.weights + i));
    const FloatVector size = hn::Abs(weight);
    const FloatVector pull =
        all(rule.rate * rule.pull * rule.reach) * rough_inverse(size + all(rule.reach));
    weight = hn::CopySignToAbs(hn::Max(size - pull, hn::Zero(floats)), weight);
    hn::Store(weight, floats, arrays.weights + i);
    update_mean(arrays.average + i, rule.average_share, weight);
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(take_rmsprop_step);

void rmsprop_step(const RmspropRule& rule, const RmspropArrays& arrays) {
  ABSTRATA_DISPATCH(take_rmsprop_step)(rule, arrays);
}

}  // namespace abstrata
#endif

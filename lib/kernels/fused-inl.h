// Included once for each instruction set, after <hwy/highway.h>.
#if defined(ABSTRATA_FUSED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ABSTRATA_FUSED_INL
#undef ABSTRATA_FUSED_INL
#else
#define ABSTRATA_FUSED_INL
#endif

#include <hwy/highway.h>

#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {

/// a b + c, rounded once on every instruction set. Highway's portable `MulAdd` rounds twice.
template <class Vector>
HWY_INLINE Vector fused_multiply_add(Vector a, Vector b, Vector c) {
#if HWY_TARGET == HWY_EMU128
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr hn::DFromV<Vector> tag;
  HWY_ALIGN hn::TFromV<Vector> lanes[3][hn::MaxLanes(tag)];
  hn::Store(a, tag, lanes[0]);
  hn::Store(b, tag, lanes[1]);
  hn::Store(c, tag, lanes[2]);
  for (size_t i = 0; i < hn::MaxLanes(tag); ++i) {
    lanes[2][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  }
  return hn::Load(tag, lanes[2]);
#else
  return hwy::HWY_NAMESPACE::MulAdd(a, b, c);
#endif
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

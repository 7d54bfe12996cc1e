// Included once for each instruction set, after <hwy/highway.h>.
#if defined(ABSTRATA_RANDOM_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ABSTRATA_RANDOM_LANES_INL
#undef ABSTRATA_RANDOM_LANES_INL
#else
#define ABSTRATA_RANDOM_LANES_INL
#endif

#include <hwy/highway.h>

#include "kernels/random_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// One vector's share of a `RandomLanes`, held in registers and written back on destruction. Where
/// vectors are narrower than 64 bytes, make one for each `byte_offset` and step each equally often.
class RandomVectors {
 public:
  HWY_INLINE RandomVectors(RandomLanes& source, size_t byte_offset)
      : first_(hn::Load(Words(), source.first.data() + byte_offset / 8)),
        second_(hn::Load(Words(), source.second.data() + byte_offset / 8)),
        source_(source),
        lane_(byte_offset / 8) {}
  RandomVectors(const RandomVectors&) = delete;
  RandomVectors& operator=(const RandomVectors&) = delete;
  HWY_INLINE ~RandomVectors() {
    hn::Store(first_, Words(), source_.first.data() + lane_);
    hn::Store(second_, Words(), source_.second.data() + lane_);
  }

  /// A whole vector of random bits, with the lanes of `tag`.
  template <class Tag>
  HWY_INLINE hn::Vec<Tag> next(Tag tag) {
    const auto result = hn::Add(hn::RotateRight<64 - 17>(hn::Add(first_, second_)), first_);
    const auto mixed = hn::Xor(first_, second_);
    first_ = hn::Xor3(hn::RotateRight<64 - 49>(first_), mixed, hn::ShiftLeft<21>(mixed));
    second_ = hn::RotateRight<64 - 28>(mixed);
    return hn::BitCast(tag, result);
  }

 private:
  using Words = hn::ScalableTag<uint64_t>;

  hn::Vec<Words> first_;
  hn::Vec<Words> second_;
  RandomLanes& source_;
  size_t lane_;
};

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

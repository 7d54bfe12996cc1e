#include "kernels/row_masks.h"

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/row_masks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Counts the bits of `mask` & (`column` ^ `flip`), and stores them in `result` unless it is null.
size_t intersect_rows(const uint64_t* mask, const uint64_t* column, uint64_t flip, size_t size,
                      uint64_t* result) {
  const hn::ScalableTag<uint64_t> words;
  const size_t lanes = hn::Lanes(words);
  const auto flips = hn::Set(words, flip);
  auto counts = hn::Zero(words);
  size_t i = 0;
  for (; i + lanes <= size; i += lanes) {
    const auto shared =
        hn::And(hn::LoadU(words, mask + i), hn::Xor(hn::LoadU(words, column + i), flips));
    if (result != nullptr) hn::StoreU(shared, words, result + i);
    counts = hn::Add(counts, hn::PopulationCount(shared));
  }
  size_t count = hn::GetLane(hn::SumOfLanes(words, counts));
  for (; i < size; ++i) {
    const uint64_t shared = mask[i] & (column[i] ^ flip);
    if (result != nullptr) result[i] = shared;
    count += hwy::PopCount(shared);
  }
  return count;
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(intersect_rows);

size_t count_masked(std::span<const uint64_t> mask, std::span<const uint64_t> column) {
  return ABSTRATA_DISPATCH(intersect_rows)(mask.data(), column.data(), 0, mask.size(), nullptr);
}

size_t narrow_mask(std::span<uint64_t> mask, std::span<const uint64_t> column, bool value) {
  return ABSTRATA_DISPATCH(intersect_rows)(mask.data(), column.data(), value ? 0 : ~uint64_t{0},
                                           mask.size(), mask.data());
}

}  // namespace abstrata
#endif

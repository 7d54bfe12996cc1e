#include "kernels/counts/row_masks.h"

#include <algorithm>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/counts/row_masks.cpp"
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

/// Adds to `ones`, which has 64 counts for each word of a row. At most 255 rows, which bytes count.
void add_ones_of_rows(const BitMatrix& states, std::span<const size_t> rows, size_t* ones) {
  const hn::CappedTag<uint8_t, 64> bytes;
  const size_t lanes = hn::Lanes(bytes);
  for (size_t first = 0; first < states.columns(); first += lanes) {
    auto counts = hn::Zero(bytes);
    for (const size_t row : rows) {
      const uint64_t bits = states.row(row)[first / 64] >> (first % 64);
      const auto on = hn::LoadMaskBits(bytes, reinterpret_cast<const uint8_t*>(&bits));
      counts = hn::Sub(counts, hn::VecFromMask(bytes, on));
    }
    HWY_ALIGN uint8_t sums[64];
    hn::Store(counts, bytes, sums);
    for (size_t i = 0; i < hn::MaxLanes(bytes); ++i) ones[first + i] += sums[i];
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(intersect_rows);
HWY_EXPORT(add_ones_of_rows);

size_t count_masked(std::span<const uint64_t> mask, std::span<const uint64_t> column) {
  return ABSTRATA_DISPATCH(intersect_rows)(mask.data(), column.data(), 0, mask.size(), nullptr);
}

size_t narrow_mask(std::span<uint64_t> mask, std::span<const uint64_t> column, bool value) {
  return ABSTRATA_DISPATCH(intersect_rows)(mask.data(), column.data(), value ? 0 : ~uint64_t{0},
                                           mask.size(), mask.data());
}

std::vector<size_t> ones_among(const BitMatrix& states, std::span<const size_t> chosen) {
  std::vector<size_t> ones(states.words_per_row() * 64);
  for (size_t first = 0; first < chosen.size(); first += 255) {
    const auto rows = chosen.subspan(first, std::min<size_t>(255, chosen.size() - first));
    ABSTRATA_DISPATCH(add_ones_of_rows)(states, rows, ones.data());
  }
  ones.resize(states.columns());
  return ones;
}

}  // namespace abstrata
#endif

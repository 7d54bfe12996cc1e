#include "analysis/hfm/gauge.h"

#include <numeric>

namespace abstrata {

Gauge stored_gauge(size_t units) {
  Gauge gauge{std::vector<size_t>(units), std::vector<uint8_t>(units)};
  std::iota(gauge.order.rbegin(), gauge.order.rend(), size_t{0});
  return gauge;
}

KeptRows::KeptRows(const BitMatrix& columns)
    : columns_(columns),
      kept_(columns.words_per_row(), ~uint64_t{0}),
      dropped_(columns.columns()),
      count_(columns.columns()) {
  if (count_ % 64 != 0) kept_.back() >>= 64 - count_ % 64;
}

std::span<const size_t> KeptRows::drop(size_t unit, bool absent) {
  if (count_ == 0) return {};
  const std::span<const uint64_t> values = columns_.row(unit);
  const uint64_t flip = absent ? ~uint64_t{0} : 0;
  size_t size = 0;
  for (size_t word = 0; word < values.size(); ++word) {
    uint64_t present = kept_[word] & (values[word] ^ flip);
    if (present == 0) continue;
    kept_[word] ^= present;
    for (; present != 0; present &= present - 1) {
      dropped_[size++] = word * 64 + static_cast<size_t>(std::countr_zero(present));
    }
  }
  count_ -= size;
  return {dropped_.data(), size};
}

LevelCounts count_levels(const BitMatrix& columns, const Gauge& gauge) {
  KeptRows kept(columns);
  LevelCounts levels(gauge.order.size() + 1);
  size_t level = gauge.order.size();
  for (const size_t unit : gauge.order) {
    levels[level--] = kept.drop(unit, gauge.absent[unit] != 0).size();
  }
  levels[0] = kept.count();
  return levels;
}

}  // namespace abstrata

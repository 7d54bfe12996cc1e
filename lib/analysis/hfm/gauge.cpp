#include "analysis/hfm/gauge.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "kernels/counts/row_masks.h"

namespace abstrata {

Gauge stored_gauge(size_t units) {
  Gauge gauge{std::vector<size_t>(units), std::vector<uint8_t>(units)};
  std::iota(gauge.order.rbegin(), gauge.order.rend(), size_t{0});
  return gauge;
}

KeptRows::KeptRows(const BitMatrix& columns)
    : columns_(&columns), mask_(columns.words_per_row(), ~uint64_t{0}), count_(columns.columns()) {
  mask_.back() >>= -count_ % 64;
}

void KeptRows::keep(size_t unit, bool value) {
  if (few_.size() < count_) {
    count_ = narrow_mask(mask_, columns_->row(unit), value);
    if (16 * count_ >= mask_.size()) return;
    for_each_set_bit(mask_, [&](size_t row) { few_.push_back(row); });
    return;
  }
  count_ -= std::erase_if(few_, [&](size_t row) {
    if ((*columns_)(unit, row) == value) return false;
    mask_[row / 64] ^= uint64_t{1} << (row % 64);
    return true;
  });
}

LevelCounts count_levels(const BitMatrix& columns, const Gauge& gauge) {
  const size_t units = gauge.order.size();
  KeptRows kept(columns);
  LevelCounts levels(units + 1);
  for (size_t step = 0; step < units; ++step) {
    const size_t before = kept.count();
    kept.take(gauge, step);
    levels[units - step] = before - kept.count();
  }
  levels[0] = kept.count();
  return levels;
}

std::vector<double> hfm_costs(const Hfm& model, const Gauge& gauge, const BitMatrix& rows) {
  const double log_z = hfm_moments(model).log_z;
  std::vector<double> costs(rows.rows());
  for (size_t row = 0; row < rows.rows(); ++row) {
    const auto highest = std::ranges::find_if(
        gauge.order, [&](size_t unit) { return rows(row, unit) != (gauge.absent[unit] != 0); });
    const auto level = static_cast<size_t>(gauge.order.end() - highest);
    const auto energy = static_cast<double>(std::max(level, model.k) - model.k);
    costs[row] = (model.g * energy + log_z) / std::numbers::ln2;
  }
  return costs;
}

}  // namespace abstrata

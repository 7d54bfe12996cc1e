#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/hfm/model.h"
#include "core/bit_matrix.h"

namespace abstrata {

/// How a layer's units are read as the HFM's features.
///
/// Going down from position n, a row is *kept* for as long as its features are absent. The mean
/// level is n less the sum of the kept fractions, so a good gauge keeps many rows for long.
struct Gauge {
  std::vector<size_t> order;    ///< The units, from position n down to position 1.
  std::vector<uint8_t> absent;  ///< By unit: the value that counts as absent.

  void serialise(auto& archive) { archive(order, absent); }
};

/// Unit i at position i + 1, with 0 as absent.
Gauge stored_gauge(size_t units);

/// The rows that are still kept, as units are taken one after another.
class KeptRows {
 public:
  /// `columns` has a row of bits for each unit, and must outlive this.
  explicit KeptRows(const BitMatrix& columns);

  /// Drops the rows in which `unit` is not `value`.
  void keep(size_t unit, bool value);
  /// Drops the rows in which the unit `gauge.order[step]` is present.
  void take(const Gauge& gauge, size_t step) {
    keep(gauge.order[step], gauge.absent[gauge.order[step]] != 0);
  }

  size_t count() const { return count_; }
  std::span<const uint64_t> mask() const { return mask_; }

 private:
  const BitMatrix* columns_;
  std::vector<uint64_t> mask_;
  size_t count_;
  std::vector<size_t> few_;  // The rows of the mask, once they are too few to repay a pass over it.
};

LevelCounts count_levels(const BitMatrix& columns, const Gauge& gauge);

/// -log2 of the probability of each row.
std::vector<double> hfm_costs(const Hfm& model, const Gauge& gauge, const BitMatrix& rows);

}  // namespace abstrata

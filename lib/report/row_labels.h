#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/pool.h"
#include "results/series.h"

namespace abstrata {

/// The epoch that a series stands at: that of its name, or else the end of its training. Nothing if
/// it has no trained network yet.
std::optional<int64_t> epoch_of(const Pool& pool, const Series& series);

/// The columns that tell series apart in one table: the name, each key of a grid, and the epoch. A
/// retrained network has the labels of the one that it came from.
class RowLabels {
 public:
  RowLabels(const Pool& pool, const std::vector<const Series*>& chosen);

  const std::vector<std::string>& headings() const { return headings_; }
  /// Its place in the table, where numbers go by their size.
  size_t position(const Series& series) const;
  /// Of the series at `position`. The data itself has no grid and no epoch.
  std::vector<std::string> cells(size_t position, int64_t layer) const;

 private:
  std::vector<std::string> headings_;
  std::vector<std::vector<std::string>> cells_;
  std::map<std::string, size_t> positions_;
  bool has_names_ = false;
};

/// The `title_of` each series, once for all the points and epochs of a variant.
std::vector<std::string> variant_titles(const std::vector<const Series*>& chosen);

}  // namespace abstrata

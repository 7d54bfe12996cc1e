#pragma once

#include <optional>
#include <string>
#include <vector>

namespace abstrata {

enum class SampleAxis { unstated, rows, columns };

/// Which part of a file is the matrix of samples.
struct ReadingOptions {
  SampleAxis samples = SampleAxis::unstated;
  std::optional<bool> header;     ///< Whether text starts with column names, where that is unclear.
  std::vector<std::string> keep;  ///< Names, numbers from 1, or ranges "FIRST:LAST". Empty is all.
  std::vector<std::string> drop;
  size_t unit_axis = 0;  ///< Of a raster, from 1. All its other axes are then samples.
  size_t time_axis = 0;  ///< The one along which these follow each other; by default the longest.

  bool chooses_columns() const { return !keep.empty() || !drop.empty(); }
  bool operator==(const ReadingOptions&) const = default;
};

}  // namespace abstrata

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

  bool chooses_columns() const { return !keep.empty() || !drop.empty(); }
  bool operator==(const ReadingOptions&) const = default;
};

}  // namespace abstrata

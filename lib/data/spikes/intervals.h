#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace abstrata {

/// From `start` up to, but without, `end`.
struct Interval {
  double start = 0;
  double end = 0;

  bool operator==(const Interval&) const = default;
};

struct IntervalFile {
  std::vector<Interval> intervals;   ///< Sorted.
  std::optional<double> time_unit;   ///< In seconds, if the file says.
  std::vector<std::string> remarks;  ///< What the reader decided, to tell the user.
};

/// Reads a table or an array of `start end`, or FILE:/table of an NWB file. A further /label picks
/// the rows of a table that have it. Refuses intervals that overlap or run backwards.
IntervalFile read_intervals(const std::filesystem::path& source);

/// The times that lie in both. Neither list may overlap itself, and both must be sorted.
std::vector<Interval> common_intervals(std::span<const Interval> first,
                                       std::span<const Interval> second);

}  // namespace abstrata

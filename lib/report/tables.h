#pragma once

#include <algorithm>
#include <span>

#include "results/series.h"
#include "text/passage.h"

namespace abstrata {

template <class T>
size_t position_or_append(std::vector<T>& known, const T& value) {
  const auto position = static_cast<size_t>(std::ranges::find(known, value) - known.begin());
  if (position == known.size()) known.push_back(value);
  return position;
}

/// "mnist, 60000 rows, seeds 1-10".
std::string title_of(const Series& series);

/// "*?".
std::string flag_marks(const std::set<Flag>& flags);
/// A line on what each of those marks means.
std::vector<std::string> flag_legend(const std::set<Flag>& flags);

/// A table's cell: `estimate`, and a mark for each flag of `average`.
std::string format_cell(const Average& average, const Estimate& estimate, int digits);

/// Every quantity not in `left_out`. Those of a single matrix make a list; a network's make a table
/// for each family, with a row for each layer.
std::vector<Passage> general_tables(const Series& series, const std::set<std::string>& left_out);

/// A paragraph on each piece of notation that the tables of these series use.
std::vector<std::string> table_legend(std::span<const Series> all);

}  // namespace abstrata

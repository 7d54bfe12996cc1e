#pragma once

#include <span>

#include "results/series.h"
#include "text/passage.h"

namespace abstrata {

/// A table's cell: `estimate`, and a mark for each flag of `average`.
std::string format_cell(const Average& average, const Estimate& estimate, int digits);

/// Every quantity not in `left_out`. Those of a single matrix make a list; a network's make a table
/// for each family, with a row for each layer.
std::vector<Passage> general_tables(const Series& series, const std::set<std::string>& left_out);

/// A paragraph on each piece of notation that the tables of these series use.
std::vector<std::string> table_legend(std::span<const Series> all);

}  // namespace abstrata

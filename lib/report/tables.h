#pragma once

#include <ostream>
#include <span>

#include "report/series.h"

namespace abstrata {

/// A table's cell: `estimate`, and a mark for each flag of `average`.
std::string format_cell(const Average& average, const Estimate& estimate, int digits);

/// Prints every quantity not in `left_out`. Those of a single matrix make a list; a network's make
/// a table for each family, with a row for each layer.
void print_tables(const Series& series, const std::set<std::string>& left_out, std::ostream& out);

/// Explains the notation that the tables of these series use.
void print_legend(std::span<const Series> all, std::ostream& out);

}  // namespace abstrata

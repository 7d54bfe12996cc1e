#pragma once

#include <ostream>
#include <set>
#include <string>

#include "report/pool.h"
#include "report/series.h"

namespace abstrata {

/// Prints the tables of spectra, sweeps and assemblies that need a layout of their own, each after
/// a blank line. Returns the quantities shown, which the general tables then leave out.
std::set<std::string> print_lecture_tables(const Pool& pool, const Series& series,
                                           std::ostream& out);

}  // namespace abstrata

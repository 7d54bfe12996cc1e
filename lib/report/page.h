#pragma once

#include <ostream>
#include <span>

#include "plot/gnuplot.h"
#include "results/pool.h"

namespace abstrata {

/// An HTML page that needs no other file: verdicts, figures, tables, settings and warnings.
void print_page(const Pool& pool, const Measurements& measurements, std::span<const Figure> figures,
                std::span<const Drawing> drawings, std::ostream& out);

}  // namespace abstrata

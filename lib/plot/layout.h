#pragma once

#include <string>

#include "plot/figure.h"

namespace abstrata {

/// Puts the panels in a grid with one legend below. The script writes figure.pdf and figure.svg.
/// `stacked` puts them in one narrow column instead.
std::string gnuplot_script(const Figure& figure, bool stacked = false);

}  // namespace abstrata

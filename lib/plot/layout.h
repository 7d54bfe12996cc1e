#pragma once

#include <string>

#include "plot/figure.h"

namespace abstrata {

/// Puts the panels in a grid with one legend below. The script writes figure.pdf and figure.svg.
std::string gnuplot_script(const Figure& figure);

}  // namespace abstrata

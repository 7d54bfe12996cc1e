#pragma once

#include <string>

#include "report/figures/figure.h"

namespace abstrata {

/// The content of a figure's two files.
struct Drawing {
  std::string pdf;
  std::string svg;
};

/// Runs the gnuplot on PATH, and refuses if there is none. Any thread may call it.
Drawing draw_figure(const Figure& figure);

}  // namespace abstrata

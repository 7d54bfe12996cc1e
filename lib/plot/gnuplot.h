#pragma once

#include <span>
#include <string>
#include <vector>

#include "plot/figure.h"

namespace abstrata {

/// The content of a figure's files.
struct Drawing {
  std::string pdf;
  std::string svg;
  std::string stacked_svg;  ///< Of a figure that opens the page.
};

/// Runs the gnuplot on PATH, on all threads, and refuses if there is none.
std::vector<Drawing> draw_figures(std::span<const Figure> figures);

}  // namespace abstrata

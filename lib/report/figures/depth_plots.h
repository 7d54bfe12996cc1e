#pragma once

#include <string>
#include <vector>

#include "report/figures/figure_book.h"

namespace abstrata {

/// Whether a value is shown for each unit. By default its declaration says.
enum class Divisor { declared, none, width };

std::vector<PlotPoint> points_by_layer(const std::vector<Average>& averages,
                                       const Quantity& quantity,
                                       Divisor divisor = Divisor::declared);

/// Makes the panels and figures that show one group of series against depth.
struct DepthPlots {
  const FigureBook& book;
  const SeriesGroup& group;

  Panel panel(std::string title, std::string label, const Quantity& quantity,
              Divisor divisor = Divisor::declared) const;
  /// `first` less `second` within each seed, with a line at 0.
  Panel difference(std::string title, std::string label, const Quantity& first,
                   const Quantity& second) const;
  /// From `lower` to `upper`, each moved out by its standard error, in the layers where both are
  /// known and converged.
  Panel bands(std::string title, std::string label, const Quantity& lower,
              const Quantity& upper) const;
  /// The caption gets a note on error bars and widths.
  Figure figure(const std::string& name, std::string title, const std::string& caption,
                std::vector<Panel> panels) const;
};

/// Adds the figure that `make` makes of each group of data sets.
void add_depth_figure(FigureBook& book, Figure (*make)(const DepthPlots&));

}  // namespace abstrata

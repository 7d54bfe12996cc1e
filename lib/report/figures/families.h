#pragma once

#include <vector>

#include "report/figures/sources.h"

namespace abstrata {

/// Every figure that the results allow, in the order of the page.
std::vector<Figure> describe_figures(const Pool& pool, const Measurements& measurements);

/// What each family reads, and the list that it adds to.
struct FigureBook {
  const Pool& pool;
  std::vector<Series> series;
  std::vector<Figure> figures;

  void add(Figure figure) { add_figure(figures, std::move(figure)); }
};

/// Adds the differences within each seed that figures against depth show.
Measurements with_paired_differences(Measurements measurements);

void add_depth_figures(FigureBook& book);
void add_network_figures(FigureBook& book);
void add_model_figures(FigureBook& book);
void add_spectrum_figures(FigureBook& book);
void add_sweep_figures(FigureBook& book);
void add_assembly_figures(FigureBook& book);
void add_rate_figures(FigureBook& book);

/// The eigenvalues of a "spectrum" or an "assemblies" entry, as a density and by rank.
std::vector<Panel> eigenvalue_panels(const PooledEntry& entry, const std::string& title,
                                     bool of_covariance);

}  // namespace abstrata

#include "report/figures/families.h"

namespace abstrata {

std::vector<Figure> describe_figures(const Pool& pool, const Measurements& measurements) {
  FigureBook book{pool, average_over_seeds(with_paired_differences(measurements))};
  for (const auto add :
       {add_depth_figures, add_network_figures, add_model_figures, add_spectrum_figures,
        add_sweep_figures, add_assembly_figures, add_rate_figures}) {
    add(book);
  }
  return std::move(book.figures);
}

}  // namespace abstrata

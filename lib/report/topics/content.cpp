// What a layer still knows: the labels, its dimension, and what its units respond to.

#include <fmt/format.h>

#include "quantities/content.h"
#include "report/figures/data_space.h"
#include "report/figures/depth_plots.h"
#include "report/topic.h"

namespace abstrata {
namespace {

Figure content_figure(const DepthPlots& plots) {
  return plots.figure("content", "What each layer still knows",
                      "Labels are predicted on held-out rows. The information is a lower bound.",
                      {plots.panel("Information on the labels", "Bits", labels::information),
                       plots.panel("A linear probe", "Accuracy", labels::accuracy),
                       plots.panel("Binary intrinsic dimension", "Bits", dimension::bits)});
}

void add_content_figures(FigureBook& book) {
  add_depth_figure(book, content_figure);
  for (const std::vector<PooledEntry>& entries : book.entries_by_data(responses::kind)) {
    Figure figure =
        figure_about(entries.front(), "responses", "What units respond to",
                     "For each unit, the mean data row where it is on, less that where it is off.");
    for (const PooledEntry& entry : three_layers_of(entries)) {
      const Matrix<float> differences = entry.matrix(responses::differences);
      figure.panels.push_back(
          data_space_panel(book.pool, entry.place(), {.label = "On less off"}, "Unit",
                           differences.rows, differences.columns,
                           [&](size_t unit, size_t column) { return differences(unit, column); }));
    }
    book.add(std::move(figure));
  }
}

const Registered<Topic> content_topic([] {
  return Topic{.order = 55, .figures = add_content_figures, .exports = [](Exports& exports) {
                 exports.add(responses::differences);
               }};
});

}  // namespace
}  // namespace abstrata

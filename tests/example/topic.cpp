#include "report/topic.h"

#include "quantities/density.h"
#include "report/figures/depth_plots.h"

namespace abstrata {
namespace {

Figure density_figure(const DepthPlots& plots) {
  return plots.figure("density", "Busy units", "", {plots.panel("Busy", "Share", density::busy)});
}

const Registered<Topic> density_topic([] {
  return Topic{.figures = [](FigureBook& book) { add_depth_figure(book, density_figure); },
               .exports = [](Exports& exports) { exports.add(density::rates); }};
});

}  // namespace
}  // namespace abstrata

// Resolution, relevance and noise.

#include "quantities/information.h"
#include "quantities/train.h"
#include "report/figures/depth_plots.h"
#include "report/topic.h"

namespace abstrata {
namespace {

Panel relevance_panel(const SeriesGroup& group, Divisor divisor) {
  const std::string unit = divisor == Divisor::width ? " (bits / unit)" : " (bits)";
  Panel panel{divisor == Divisor::width ? "For each unit" : "For the whole layer",
              {.label = "Resolution" + unit, .includes = {0}},
              {.label = "Relevance" + unit, .includes = {0}}};
  for (size_t i = 0; i < group.members.size(); ++i) {
    const Series& series = *group.members[i];
    std::vector<PlotPoint> points =
        points_by_layer(series.averages, information::relevance, divisor);
    const std::vector<PlotPoint> entropy =
        points_by_layer(series.averages, information::entropy, divisor);
    for (size_t layer = 0; layer < points.size(); ++layer) points[layer].x = entropy.at(layer).y;
    panel.traces.push_back({series.name(), Mark::measure, i, points});
  }
  return panel;
}

Figure relevance_figure(const DepthPlots& plots) {
  if (plots.group.members.size() == 1 && !plots.group.members[0]->has_layers()) return {};
  return plots.figure(
      "relevance", "Resolution and relevance",
      "Each point is the data or a layer, joined in order of depth. Resolution is the entropy of "
      "the states' frequencies, and cannot exceed log2 of the number of rows.",
      {relevance_panel(plots.group, Divisor::width), relevance_panel(plots.group, Divisor::none),
       plots.panel("Lack of samples", "Share of rows seen once", information::unseen),
       plots.panel("Noise, given the input", "Entropy (bits / unit)", train::noise)});
}

void add_information_figures(FigureBook& book) { add_depth_figure(book, relevance_figure); }

const Registered<Topic> information_topic([] {
  return Topic{.order = 50, .figures = add_information_figures};
});

}  // namespace
}  // namespace abstrata

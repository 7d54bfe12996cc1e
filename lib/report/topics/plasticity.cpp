// How far retraining moves the weights, as in the paper's Fig. 3.

#include "quantities/plasticity.h"
#include "quantities/relations.h"
#include "report/figures/depth_plots.h"
#include "report/topic.h"

namespace abstrata {
namespace {

Figure plasticity_figure(const DepthPlots& plots) {
  return plots.figure(
      "plasticity", "Plasticity (the paper's Fig. 3)",
      "How far the weights W1 learnt on a move to W2 when the network is retrained on b, for each "
      "a>b. Dashed lines are the null of claim 4: retraining on the same data.",
      {plots.panel("Change in the weights", "RMS of W2 − W1", plasticity::rms),
       plots.panel("Cross-check: relative change", "|W2 − W1| / |W1|", plasticity::relative)});
}

void add_plasticity_figures(FigureBook& book) {
  std::vector<const Series*> retrained;
  for (const Series& series : book.series) {
    if (DataName::parse(series.data).retrained() && !series.is_control())
      retrained.push_back(&series);
  }
  for (const SeriesGroup& group : group_series(retrained))
    book.add(plasticity_figure({book, group}));
}

const Registered<Topic> plasticity_topic([] {
  return Topic{.order = 40, .figures = add_plasticity_figures};
});

}  // namespace
}  // namespace abstrata

// Each RBM's likelihood.

#include "quantities/likelihood.h"
#include "report/depth_plots.h"
#include "report/topic.h"

namespace abstrata {
namespace {

Figure likelihood_figure(const DepthPlots& plots) {
  const std::string label = "Log-likelihood (nats / row)";
  return plots.figure("likelihood", "Likelihood", "Each RBM is scored on its own input.",
                      {plots.panel("Training rows", label, likelihood::train),
                       plots.panel("Test rows", label, likelihood::test)});
}

void add_likelihood_figures(FigureBook& book) { add_depth_figure(book, likelihood_figure); }

const Registered<Topic> likelihood_topic([] {
  return Topic{.order = 60, .figures = add_likelihood_figures};
});

}  // namespace
}  // namespace abstrata

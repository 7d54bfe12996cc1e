// Each RBM's likelihood.

#include "quantities/likelihood.h"
#include "report/figures/depth_plots.h"
#include "report/topic.h"

namespace abstrata {
namespace {

Figure likelihood_figure(const DepthPlots& plots) {
  const std::string label = "Log-likelihood (nats / row)";
  return plots.figure(
      "likelihood", "Likelihood",
      "Above, each RBM is scored on its own input. Below is a lower bound for the network up to "
      "that layer, scored on the data, so that depths can be compared.",
      {plots.panel("Training rows", label, likelihood::train),
       plots.panel("Test rows", label, likelihood::test),
       plots.panel("Whole network, training rows", label, likelihood::network_train),
       plots.panel("Whole network, test rows", label, likelihood::network_test)});
}

void add_likelihood_figures(FigureBook& book) { add_depth_figure(book, likelihood_figure); }

const Registered<Topic> likelihood_topic([] {
  return Topic{.order = 60, .figures = add_likelihood_figures};
});

}  // namespace
}  // namespace abstrata

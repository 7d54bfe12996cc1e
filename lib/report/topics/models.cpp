// Bounds on the entropy, and the ladder of models scored on held-out rows.

#include "quantities/models.h"

#include <fmt/format.h>
#include <algorithm>

#include "quantities/bounds.h"
#include "quantities/information.h"
#include "report/figures/depth_plots.h"
#include "report/topic.h"

namespace abstrata {
namespace {

bool has_points(const Panel& panel) {
  return std::ranges::any_of(panel.traces,
                             [](const Trace& trace) { return !trace.points.empty(); });
}

Figure entropy_bounds_figure(const DepthPlots& plots) {
  const std::string label = "Entropy (bits / unit)";
  const bool with_models = has_points(plots.panel("", "", models::entropy_upper));
  const Quantity& upper = with_models ? models::entropy_upper : bounds::upper;
  Panel bounded = plots.bands("Bounds", label, bounds::lower, upper);
  if (!has_points(bounded)) return {};
  Panel counted = plots.panel("From counting states", label, information::entropy);
  share_heights({&bounded, &counted});
  return plots.figure("entropy-bounds", "Entropy at any width",
                      "Each layer's entropy lies within its band. "
                      "Counting states cannot give more than log2 of the number of rows.",
                      {bounded, counted});
}

Figure ladder_figure(const DepthPlots& plots) {
  const auto distance = [&](const char* title, const models::Distances& model) {
    const Panel bands = plots.bands(title, "KL (bits / unit)", model.kl_lower, model.kl_upper);
    return has_points(bands) ? bands
                             : plots.panel(title, "KL, at least (bits / unit)", model.kl_lower);
  };
  return plots.figure(
      "models", "Distance from each model, on held-out rows",
      "A band's lower edge compares a model with the best model found, and its upper edge with the "
      "lower bound on the entropy, which only a network's layers have. The structure is the "
      "distance from independent units.",
      {distance("From the HFM", models::hfm), distance("From the pairwise model", models::ising),
       distance("From independent units", models::independent),
       plots.panel("Captured by the pairwise model", "Share of the structure, at most",
                   models::ising_shares.share_upper)});
}

void add_models_figures(FigureBook& book) {
  for (const auto make : {entropy_bounds_figure, ladder_figure}) add_depth_figure(book, make);
}

std::string models_answer(SeriesText& text) {
  if (!text.has(models::entropy_upper)) return "";
  std::string entropy =
      fmt::format("The entropy is at most {} bits a unit.", text.cell(models::entropy_upper));
  if (!text.has(models::hfm_shares.share_upper)) {
    return entropy + " On held-out rows no model beats independent units beyond noise.";
  }
  if (!text.has(models::ising_shares.share_upper)) return entropy;
  return fmt::format("{} Pairs explain at most {} of the structure beyond independent units.",
                     entropy, text.cell(models::ising_shares.share_upper, "", 3));
}

const Registered<Topic> models_topic([] {
  return Topic{.order = 15, .answer = models_answer, .figures = add_models_figures};
});

}  // namespace
}  // namespace abstrata

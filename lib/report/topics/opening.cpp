// The figure that opens the page: how layers change with depth, by counting states and by bounds.

#include <algorithm>

#include "quantities/bounds.h"
#include "quantities/content.h"
#include "quantities/hfm.h"
#include "quantities/information.h"
#include "quantities/ising.h"
#include "quantities/models.h"
#include "report/figures/depth_plots.h"
#include "report/topic.h"

namespace abstrata {
namespace {

/// `counted` drawn over `bounded`. One series needs no name, so its legend tells the two apart.
Panel counted_over_bounds(Panel bounded, Panel counted) {
  if (counted.traces.size() == 1) {
    bounded.traces[0].label = "bounds";
    counted.traces[0].label = "from counting states";
    bounded.traces[0].style = 0;
    counted.traces[0].style = theory_style;
  }
  bounded.traces.insert(bounded.traces.end(), counted.traces.begin(), counted.traces.end());
  bounded.y.includes = {0};
  return bounded;
}

Figure opening_figure(const DepthPlots& plots) {
  const auto is_deep = [](const Series* series) { return series->averages.back().layer > 1; };
  if (std::ranges::none_of(plots.group.members, is_deep)) return {};
  const std::string kl = "KL divergence (bits / unit)";
  Panel from_hfm = counted_over_bounds(
      plots.bands("Distance from the HFM", kl, models::hfm.kl_lower, models::hfm.kl_upper),
      plots.panel("", "", hfm::kl));
  Panel from_pairs =
      counted_over_bounds(plots.bands("Distance from the pairwise model", kl,
                                      models::ising.kl_lower, models::ising.kl_upper),
                          plots.panel("", "", ising::kl));
  const bool has_models = std::ranges::any_of(plots.group.members, [](const Series* series) {
    return series->find(models::entropy_upper) != nullptr;
  });
  Panel entropy =
      counted_over_bounds(plots.bands("Entropy", "Entropy (bits / unit)", bounds::lower,
                                      has_models ? models::entropy_upper : bounds::upper),
                          plots.panel("", "", information::entropy));
  Panel known = plots.panel("What a layer knows of the labels", "Information, at least (bits)",
                            labels::information);
  known.y.includes = {0};
  if (known.traces.size() == 1) {
    known.traces[0] = {"on held-out rows", Mark::measure, 2, known.traces[0].points};
    from_hfm.traces.push_back({"with columns shuffled", Mark::control, 1,
                               plots.panel("", "", hfm::kl_shuffled).traces[0].points});
  }
  Figure figure =
      plots.figure("overview", "The layers against depth",
                   "Distances and entropies from counting states, as in the paper, are biased "
                   "where their symbols are open. Shaded bands, where the study has them, are "
                   "bounds that hold at any width, widened by a standard error.",
                   {from_hfm, from_pairs, entropy, known});
  figure.opens_page = plots.group.suffix.empty();
  return figure;
}

const Registered<Topic> opening_topic([] {
  return Topic{.order = 0,
               .figures = [](FigureBook& book) { add_depth_figure(book, opening_figure); }};
});

}  // namespace
}  // namespace abstrata

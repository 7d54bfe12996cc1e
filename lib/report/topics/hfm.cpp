// The Hierarchical Feature Model against depth, as in the paper's Figs. 1 and 4, and single fits.

#include <fmt/format.h>
#include <cmath>
#include <numbers>
#include <numeric>

#include "quantities/hfm.h"
#include "report/figures/depth_plots.h"
#include "report/topic.h"

namespace abstrata {
namespace {

Figure hfm_distance_figure(const DepthPlots& plots) {
  const std::string kl = "KL from the HFM (bits / unit)";
  Panel layers = plots.panel("Layers", kl, hfm::kl);
  Panel shuffled = plots.panel("Null: columns shuffled", kl, hfm::kl_shuffled);
  add_inset(layers, with_level(plots.panel("", "δg", hfm::delta_g), 0));
  share_heights({&layers, &shuffled});
  return plots.figure(
      "hfm-distance", "Distance from the Hierarchical Feature Model (the paper's Fig. 1)",
      "The divergence of each layer from its best HFM, and the controls of claim 1. The inset has "
      "δg, the distance of g from ln 2 in standard errors.",
      {layers, shuffled,
       plots.difference("Layers less the null", "Difference in KL (bits / unit)", hfm::kl,
                        hfm::kl_shuffled),
       plots.difference("Cross-check: HFM against independent units", "Held-out gain (bits / unit)",
                        hfm::independent_held_out, hfm::held_out)});
}

Figure criticality_figure(const DepthPlots& plots) {
  const auto g = [&](const char* title, const Quantity& quantity) {
    return with_level(plots.panel(title, "g (nats / level)", quantity), std::numbers::ln2,
                      "g = ln 2");
  };
  const auto delta = [&](const char* title, const Quantity& quantity) {
    return with_level(plots.panel(title, "δg (standard errors)", quantity), 0, "g = ln 2");
  };
  Panel layers = g("Layers", hfm::g);
  Panel shuffled = g("Null: columns shuffled", hfm::g_shuffled);
  share_heights({&layers, &shuffled});
  return plots.figure(
      "hfm-criticality", "Distance from the critical point (the inset of Fig. 1)",
      "The fitted g, and δg, its distance from ln 2 in standard errors, for claim 1b.",
      {delta("Layers", hfm::delta_g), delta("Null: columns shuffled", hfm::delta_g_shuffled),
       layers, shuffled});
}

Figure invariances_figure(const DepthPlots& plots) {
  const std::string k = "Free features k (units)";
  Panel layers = plots.panel("Layers", k, hfm::k);
  Panel shuffled = plots.panel("Null: columns shuffled", k, hfm::k_shuffled);
  share_heights({&layers, &shuffled});
  return plots.figure(
      "invariances", "Invariances (the paper's Fig. 4)",
      "The number k of free features in each layer's best HFM, and the controls of claim 5.",
      {layers, shuffled,
       plots.difference("Layers less the null", "Difference in k (units)", hfm::k, hfm::k_shuffled),
       plots.panel("Cross-check: as a share of the width", "k / width", hfm::k, Divisor::width)});
}

Figure hfm_fit_figure(const std::vector<PooledEntry>& entries) {
  Figure figure = figure_about(
      entries[0], "hfm-fit", "The HFM's fit",
      choice_note(entries) +
          "Left: rows by level, the position of their last feature, against the fit at k = 0. "
          "Right: the divergence with k free features.");
  for (const PooledEntry& entry : three_layers_of(entries)) {
    const std::vector<int64_t> counts = entry.vector(hfm::level_counts);
    const double rows = std::accumulate(counts.begin(), counts.end(), 0.);
    std::vector<double> shares(counts.begin(), counts.end());
    for (double& share : shares) share /= rows;
    std::vector<double> kl = entry.vector(hfm::kl_by_k);
    for (double& bits : kl) bits /= static_cast<double>(kl.size());
    figure.panels.push_back(
        counts_panel(layer_title(entry), "Level", shares, entry.vector(hfm::level_probabilities)));
    figure.panels.push_back({layer_title(entry, hfm::kl),
                             {"Free features k", Axis::Kind::whole},
                             {"KL from the HFM (bits / unit)"},
                             {{"fitted model", Mark::line, theory_style, counted_points(kl, 0)}}});
  }
  return figure;
}

Figure degeneracy_figure(const std::vector<PooledEntry>& entries) {
  Figure figure = figure_about(
      entries[0], "degeneracy", "The number of states at each cost",
      choice_note(entries) +
          "W(E) counts the states whose frequency is about 2^-E, in steps of one bit, beside what "
          "as "
          "many rows of the fitted HFM would give. At g = ln 2 it doubles with each bit.");
  for (const PooledEntry& entry : three_layers_of(entries)) {
    const std::vector<int64_t> counts = entry.vector(hfm::level_counts);
    const double rarest = std::log2(std::accumulate(counts.begin(), counts.end(), 0.));
    const auto by_cost = [&](const StoredArray<double>& array) {
      std::vector<PlotPoint> points = counted_points(entry.vector(array), 0);
      for (PlotPoint& point : points) point.x = rarest - point.x;
      std::erase_if(points, [](const PlotPoint& point) { return point.y < 0.1; });
      return points;
    };
    figure.panels.push_back(
        {layer_title(entry),
         {"Cost E (bits)"},
         {"States W(E)", Axis::Kind::logarithmic},
         {{"data", Mark::measure, 0, by_cost(hfm::degeneracy)},
          {"fitted model", Mark::line, theory_style, by_cost(hfm::expected_degeneracy)}}});
  }
  return figure;
}

void add_hfm_figures(FigureBook& book) {
  for (const auto make : {hfm_distance_figure, criticality_figure, invariances_figure})
    add_depth_figure(book, make);
  for (const auto& entries : book.entries_by_data(hfm::kind)) {
    book.add(hfm_fit_figure(entries));
    book.add(degeneracy_figure(entries));
  }
}

std::string hfm_answer(SeriesText& text) {
  if (!text.has(hfm::kl)) return "";
  std::string answer = fmt::format(
      "The rows lie {} bits a unit from the best HFM, and {} once their columns are shuffled.",
      text.cell(hfm::kl), text.cell(hfm::kl_shuffled));
  // The shuffled distance is exact, so it cannot be set beside a biased one.
  if (text.find(hfm::kl)->flags.contains(Flag::undersampled)) {
    answer = fmt::format(
        "Counting states puts the rows {} bits a unit from the best HFM, an overestimate with so "
        "few rows.",
        text.cell(hfm::kl));
  }
  if (!text.has(hfm::held_out)) return answer;
  const double gain = text.value(hfm::independent_held_out) - text.value(hfm::held_out);
  return fmt::format(
      "{} On held-out rows the HFM does {:.2g} bits a unit {} than independent units.", answer,
      std::abs(gain), gain > 0 ? "better" : "worse");
}

const Registered<Topic> hfm_topic([] {
  return Topic{.order = 20, .answer = hfm_answer, .figures = add_hfm_figures};
});

}  // namespace
}  // namespace abstrata

// Means over seeds against depth: the paper's four figures, each with its controls, and others.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "core/text.h"
#include "report/figures/families.h"
#include "report/figures/scale.h"

namespace abstrata {
namespace {

constexpr std::array paired_quantities{std::pair{"hfm.kl", "hfm.kl_shuffled"},
                                       std::pair{"independent.held_out", "hfm.held_out"},
                                       std::pair{"hfm.k", "hfm.k_shuffled"}};

enum class Divisor { none, width };

std::vector<PlotPoint> points_by_layer(const Series& series, const std::string& quantity,
                                       Divisor divisor) {
  std::vector<PlotPoint> points;
  for (const Average& average : series.averages) {
    if (average.quantity != quantity) continue;
    const double by = divisor == Divisor::width ? static_cast<double>(average.width) : 1;
    points.push_back({static_cast<double>(average.layer), average.estimate.mean / by,
                      average.estimate.error / by, average.flags});
  }
  return points;
}

bool is_retraining_control(const std::string& data) {
  const size_t arrow = data.find('>');
  return arrow != std::string::npos && data.substr(0, arrow) == data.substr(arrow + 1);
}

/// Makes the panels and figures of one group of series.
struct DepthPlots {
  const SeriesGroup& group;

  Panel panel(std::string title, std::string label, const std::string& quantity,
              Divisor divisor = Divisor::none) const {
    Panel made{std::move(title), {"Layer", Axis::Kind::whole}, {std::move(label)}};
    for (size_t i = 0; i < group.members.size(); ++i) {
      const Series& series = *group.members[i];
      if (!series.has_layers()) continue;
      made.traces.push_back({series.name(),
                             is_retraining_control(series.data) ? Mark::control : Mark::measure, i,
                             points_by_layer(series, quantity, divisor)});
    }
    return made;
  }

  Figure figure(const std::string& name, std::string title, const std::string& caption,
                std::vector<Panel> panels) const {
    return {name + group.suffix, std::move(title), caption + notes(), std::move(panels)};
  }

  std::string notes() const {
    std::map<int64_t, std::set<int64_t>> widths;
    for (const Series* series : group.members) {
      for (const Average& average : series->averages) {
        if (average.layer > 0) widths[average.layer].insert(average.width);
      }
    }
    if (widths.empty()) return "";
    std::vector<std::string> shown;
    shown.reserve(widths.size());
    for (const auto& [layer, found] : widths)
      shown.push_back(found.size() == 1 ? std::to_string(*found.begin()) : "various");
    const bool blocks = std::ranges::any_of(group.members, &Series::blocks);
    return fmt::format(" Bars are standard errors over seeds{}. Widths from layer {}: {}.",
                       blocks ? ", or over blocks of rows for a stack without seeds" : "",
                       widths.begin()->first, join(shown));
  }
};

Panel with_level(Panel panel, double level, std::string label = "") {
  panel.traces.insert(panel.traces.begin(),
                      {std::move(label), Mark::level, theory_style, {{NAN, level}}});
  return panel;
}

/// Gives a measure and its null the same axis, from 0.
void share_heights(Panel& first, Panel& second) {
  std::vector<double>& heights = first.y.includes;
  heights.push_back(0);
  for (const Panel* panel : {&first, &second}) {
    for (const double height : heights_in(*panel)) heights.push_back(height);
  }
  second.y.includes = heights;
}

/// Raises the axis of a measure that is not negative, until the traces pass below the inset.
void add_inset(Panel& panel, Panel inset) {
  panel.insets = {std::move(inset)};
  const std::vector<double> layers = positions_in(panel);
  if (layers.empty()) return;
  const auto [first, last] = std::ranges::minmax(layers);
  for (const double height : heights_in(panel, std::floor(std::lerp(first, last, 0.45))))
    panel.y.includes.push_back(2 * height);
}

Figure hfm_distance_figure(const DepthPlots& plots) {
  const std::string kl = "KL from the HFM (bits / unit)";
  Panel layers = plots.panel("Layers", kl, "hfm.kl", Divisor::width);
  Panel shuffled = plots.panel("Null: columns shuffled", kl, "hfm.kl_shuffled", Divisor::width);
  add_inset(layers, with_level(plots.panel("", "δg", "hfm.delta_g"), 0));
  share_heights(layers, shuffled);
  return plots.figure(
      "hfm-distance", "Distance from the Hierarchical Feature Model (the paper's Fig. 1)",
      "The divergence of each layer from its best HFM, and the controls of claim 1. The inset has "
      "δg, the distance of g from ln 2 in standard errors.",
      {layers, shuffled,
       with_level(plots.panel("Layers less the null", "Difference in KL (bits / unit)",
                              "hfm.kl less hfm.kl_shuffled", Divisor::width),
                  0),
       with_level(
           plots.panel("Cross-check: HFM against independent units", "Held-out gain (bits / unit)",
                       "independent.held_out less hfm.held_out", Divisor::width),
           0)});
}

Figure criticality_figure(const DepthPlots& plots) {
  const auto g = [&](const char* title, const char* quantity) {
    return with_level(plots.panel(title, "g (nats / level)", quantity), std::numbers::ln2,
                      "g = ln 2");
  };
  const auto delta = [&](const char* title, const char* quantity) {
    return with_level(plots.panel(title, "δg (standard errors)", quantity), 0, "g = ln 2");
  };
  Panel layers = g("Layers", "hfm.g");
  Panel shuffled = g("Null: columns shuffled", "hfm.g_shuffled");
  share_heights(layers, shuffled);
  return plots.figure(
      "hfm-criticality", "Distance from the critical point (the inset of Fig. 1)",
      "The fitted g, and δg, its distance from ln 2 in standard errors, for claim 1b.",
      {delta("Layers", "hfm.delta_g"), delta("Null: columns shuffled", "hfm.delta_g_shuffled"),
       layers, shuffled});
}

Figure ising_distance_figure(const DepthPlots& plots) {
  const std::string kl = "KL from the fit (bits / unit)";
  Panel layers = plots.panel("Layers", kl, "ising.kl", Divisor::width);
  Panel floor = plots.panel("Floor: rows drawn from the fit", kl, "ising.kl_floor", Divisor::width);
  share_heights(layers, floor);
  return plots.figure(
      "ising-distance", "Distance from the pairwise Ising model (the paper's Fig. 2)",
      "The divergence of each layer from its best pairwise model, and what lack of samples alone "
      "would give. Claim 3 is judged on their difference, which says nothing where a layer is "
      "undersampled.",
      {layers, floor,
       with_level(plots.panel("Layers less the floor", "Excess KL (bits / unit)", "ising.excess",
                              Divisor::width),
                  0),
       plots.panel("Cross-check: subsets of 10 units", "KL of a subset (bits)",
                   "ising.subset_kl")});
}

Figure plasticity_figure(const DepthPlots& plots) {
  return plots.figure(
      "plasticity", "Plasticity (the paper's Fig. 3)",
      "How far the weights W1 learnt on a move to W2 when the network is retrained on b, for each "
      "a>b. Dashed lines are the null of claim 4: retraining on the same data.",
      {plots.panel("Change in the weights", "RMS of W2 − W1", "plasticity.rms"),
       plots.panel("Cross-check: relative change", "|W2 − W1| / |W1|", "plasticity.relative")});
}

Figure invariances_figure(const DepthPlots& plots) {
  const std::string k = "Free features k (units)";
  return plots.figure(
      "invariances", "Invariances (the paper's Fig. 4)",
      "The number k of free features in each layer's best HFM, and the controls of claim 5.",
      {plots.panel("Layers", k, "hfm.k"),
       plots.panel("Null: columns shuffled", k, "hfm.k_shuffled"),
       with_level(plots.panel("Layers less the null", "Difference in k (units)",
                              "hfm.k less hfm.k_shuffled"),
                  0),
       plots.panel("Cross-check: as a share of the width", "k / width", "hfm.k", Divisor::width)});
}

Panel relevance_panel(const SeriesGroup& group, Divisor divisor) {
  const std::string unit = divisor == Divisor::width ? " (bits / unit)" : " (bits)";
  Panel panel{divisor == Divisor::width ? "For each unit" : "For the whole layer",
              {.label = "Resolution" + unit, .includes = {0}},
              {.label = "Relevance" + unit, .includes = {0}}};
  for (size_t i = 0; i < group.members.size(); ++i) {
    const Series& series = *group.members[i];
    std::vector<PlotPoint> points = points_by_layer(series, "relevance", divisor);
    const std::vector<PlotPoint> entropy = points_by_layer(series, "entropy", divisor);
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
       plots.panel("Lack of samples", "Share of rows seen once", "unseen"),
       plots.panel("Noise, given the input", "Entropy (bits / unit)", "noise", Divisor::width)});
}

Figure likelihood_figure(const DepthPlots& plots) {
  const std::string label = "Log-likelihood (nats / row)";
  return plots.figure("likelihood", "Likelihood", "Each RBM is scored on its own input.",
                      {plots.panel("Training rows", label, "likelihood.train"),
                       plots.panel("Test rows", label, "likelihood.test")});
}

}  // namespace

Measurements with_paired_differences(Measurements measurements) {
  for (auto& [place, scalars] : measurements.scalars) {
    for (const auto& [name, less] : paired_quantities) {
      const Scalar* first = find_scalar(scalars, name);
      const Scalar* second = find_scalar(scalars, less);
      if (first == nullptr || second == nullptr) continue;
      scalars.push_back({fmt::format("{} less {}", name, less), first->value - second->value, NAN,
                         std::max(first->flag, second->flag)});
    }
  }
  return measurements;
}

void add_depth_figures(FigureBook& book) {
  std::vector<const Series*> retrained;
  for (const Series& series : book.series) {
    if (series.data.find('>') != std::string::npos) retrained.push_back(&series);
  }
  for (const auto make :
       {hfm_distance_figure, criticality_figure, ising_distance_figure, plasticity_figure,
        invariances_figure, relevance_figure, likelihood_figure}) {
    for (const SeriesGroup& group :
         make == plasticity_figure ? group_series(retrained) : data_groups(book.series)) {
      book.add(make({group}));
    }
  }
}

}  // namespace abstrata

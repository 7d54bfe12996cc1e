// Measures against the epoch, and the weights' singular values.

#include "quantities/trajectory.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "quantities/likelihood.h"
#include "quantities/relations.h"
#include "quantities/variants.h"
#include "report/figures/depth_plots.h"
#include "report/row_labels.h"
#include "report/topic.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

constexpr size_t singular_values_shown = 20;

/// The series of one training, by epoch.
using EpochSeries = std::map<int64_t, const Series*>;

Axis epoch_axis(const EpochSeries& epochs) {
  const int64_t first = epochs.begin()->first;
  const bool is_wide = first > 0 && epochs.rbegin()->first >= 20 * first;
  return {"Epoch", is_wide ? Axis::Kind::logarithmic : Axis::Kind::whole};
}

/// At most `most` of the layers that were measured before the end, evenly spread.
std::vector<int64_t> followed_layers(const EpochSeries& epochs, size_t most) {
  std::set<int64_t> found;
  for (const auto& [epoch, series] : epochs) {
    if (!TrainingName::parse(series->variant).epoch) continue;
    for (const Average& average : series->averages) found.insert(average.layer);
  }
  std::vector<int64_t> all(found.begin(), found.end());
  if (all.size() <= most) return all;
  std::vector<int64_t> chosen(most);
  for (size_t i = 0; i < most; ++i) chosen[i] = all[i * (all.size() - 1) / (most - 1)];
  return chosen;
}

Panel epoch_panel(const EpochSeries& epochs, const Quantity& quantity) {
  const std::string unit(quantity.per_unit() ? "bits / unit" : unit_name(quantity.unit));
  Panel panel{quantity.label, epoch_axis(epochs), {unit}};
  for (const int64_t layer : followed_layers(epochs, distinct_styles)) {
    Trace trace{fmt::format("Layer {}", layer), Mark::measure, panel.traces.size()};
    for (const auto& [epoch, series] : epochs) {
      for (PlotPoint point : points_by_layer(series->averages, quantity)) {
        if (point.x != static_cast<double>(layer)) continue;
        point.x = static_cast<double>(epoch);
        trace.points.push_back(point);
      }
    }
    panel.traces.push_back(std::move(trace));
  }
  return panel;
}

Panel singular_panel(const FigureBook& book, const EpochSeries& epochs, int64_t layer) {
  Panel panel{fmt::format("Layer {}", layer), epoch_axis(epochs), {"Singular value"}};
  panel.traces.resize(singular_values_shown, {.mark = Mark::line});
  // One seed throughout, even while others are further on.
  std::optional<int64_t> seed;
  for (const auto& [epoch, series] : epochs) {
    for (const PooledEntry& entry :
         book.pool.finished(singular::kind, series->data, series->variant)) {
      if (entry.place().layer != layer) continue;
      if (!seed) seed = entry.place().seed;
      if (entry.place().seed != *seed) continue;
      const std::vector<double> values = entry.vector(singular::values);
      for (size_t i = 0; i < std::min(values.size(), singular_values_shown); ++i) {
        panel.traces[i].points.push_back({static_cast<double>(epoch), values[i]});
      }
    }
  }
  return panel;
}

void add_figures_of_training(FigureBook& book, const std::string& name, const EpochSeries& epochs) {
  const std::string file = file_name_part(name);
  Figure measures{"trajectory_" + file, "Against epoch: " + name,
                  "A layer at an epoch has had that many, on the layers below as they were at the "
                  "end of that stage of training. Bars are standard errors over seeds."};
  for (const Quantity& quantity : declared_quantities()) {
    if (quantity.traits.headline.empty() && quantity.name != likelihood::train.name) continue;
    measures.panels.push_back(epoch_panel(epochs, quantity));
  }
  book.add(std::move(measures));

  Figure spectra{"singular_" + file, "Singular values against epoch: " + name,
                 fmt::format("The largest {} of each layer's weights, in the first finished seed.",
                             singular_values_shown)};
  for (const int64_t layer : followed_layers(epochs, 4)) {
    spectra.panels.push_back(singular_panel(book, epochs, layer));
  }
  book.add(std::move(spectra));
}

void add_trajectory_figures(FigureBook& book) {
  std::map<std::string, EpochSeries> trainings;
  for (const Series& series : book.series) {
    if (series.is_control() || DataName::parse(series.data).retrained()) continue;
    if (const std::optional<int64_t> epoch = epoch_of(book.pool, series)) {
      const std::string variant = TrainingName::parse(series.variant).finished();
      trainings[series_name(series.data, variant)][*epoch] = &series;
    }
  }
  for (const auto& [name, epochs] : trainings) {
    if (epochs.size() > 1) add_figures_of_training(book, name, epochs);
  }
}

const Registered<Topic> trajectory_topic([] {
  return Topic{.order = 75, .figures = add_trajectory_figures, .exports = [](Exports& exports) {
                 exports.add(singular::values);
               }};
});

}  // namespace
}  // namespace abstrata

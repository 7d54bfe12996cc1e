// What training did: learning curves and first-layer filters.

#include <fmt/format.h>
#include <algorithm>

#include "h5/h5.h"
#include "quantities/plasticity.h"
#include "quantities/train.h"
#include "report/figures/data_space.h"
#include "report/topic.h"
#include "system/files.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

constexpr double idle_share_to_warn_of = 0.1;

Figure learning_figure(const FigureBook& book, const SeriesGroup& group) {
  std::vector<std::vector<PooledEntry>> networks;
  std::set<int64_t> layers;
  for (const Series* series : group.members)
    networks.push_back(book.first_seed_entries(train::kind, *series));
  for (const PooledEntry& entry : three_layers_of(
           std::ranges::max(networks, {}, [](const auto& network) { return network.size(); }))) {
    layers.insert(entry.place().layer);
  }
  Figure figure{"learning" + group.suffix,
                "Learning curves",
                "The first finished seed of each network. Reconstruction error is the share of "
                "input bits that one Gibbs step changes: it shows that training has settled, not "
                "that the model is good.",
                {},
                std::max<size_t>(layers.size(), 2)};
  for (const auto& [curve, label] :
       {std::pair{&train::curve_reconstruction, "Share of bits changed"},
        std::pair{&train::curve_weight_rms, "RMS weight"}}) {
    for (const int64_t layer : layers) {
      Panel panel{fmt::format("Layer {}", layer), {"Epoch", Axis::Kind::whole}, {label}};
      for (size_t i = 0; i < networks.size(); ++i) {
        for (const PooledEntry& entry : networks[i]) {
          if (entry.place().layer != layer) continue;
          const std::vector<int64_t> epochs = entry.vector(train::curve_epochs);
          panel.traces.push_back({group.members[i]->name(), Mark::line, i,
                                  paired_points(std::vector<double>(epochs.begin(), epochs.end()),
                                                entry.vector(*curve))});
        }
      }
      figure.panels.push_back(std::move(panel));
    }
  }
  return figure;
}

Figure likelihood_curve_figure(const FigureBook& book, const SeriesGroup& group) {
  Figure figure{"likelihood-curve" + group.suffix, "Likelihood during training",
                "Layer 1 of the first finished seed, by the ln Z that training keeps count of. A "
                "test curve that falls means overfitting."};
  for (const auto& [curve, title] : {std::pair{&train::curve_train, "Training rows"},
                                     std::pair{&train::curve_test, "Test rows"}}) {
    Panel panel{title, {"Epoch", Axis::Kind::whole}, {"Log-likelihood (nats / row)"}};
    for (size_t i = 0; i < group.members.size(); ++i) {
      for (const PooledEntry& entry : book.first_seed_entries(train::kind, *group.members[i])) {
        if (entry.place().layer != 1 || entry.vector(*curve).empty()) continue;
        const std::vector<int64_t> epochs = entry.vector(train::curve_epochs);
        auto points =
            paired_points(std::vector<double>(epochs.begin(), epochs.end()), entry.vector(*curve));
        // The first epoch's gain would flatten the rest.
        if (points.size() > 2) points.erase(points.begin());
        panel.traces.push_back({group.members[i]->name(), Mark::line, i, std::move(points)});
      }
    }
    if (!panel.traces.empty()) figure.panels.push_back(std::move(panel));
  }
  return figure;
}

Figure filters_figure(const FigureBook& book, const SeriesGroup& group) {
  Figure figure{"filters" + group.suffix, "First-layer filters",
                fmt::format("The weights into each of the first layer's units, up to {} of them.",
                            sheet_images)};
  for (const Series* series : group.members) {
    for (const PooledEntry& entry : book.first_seed_entries(train::kind, *series)) {
      if (entry.place().layer != 1) continue;
      const Matrix<float> weights = entry.matrix(train::weights);
      figure.panels.push_back(data_space_panel(
          book.pool, entry.place(), {.label = "Weight"}, "Unit", weights.columns, weights.rows,
          [&](size_t unit, size_t input) { return weights(input, unit); }));
    }
  }
  return figure;
}

void add_training_figures(FigureBook& book) {
  for (const auto make : {likelihood_curve_figure, learning_figure, filters_figure}) {
    for (const SeriesGroup& group : data_groups(book.series)) book.add(make(book, group));
  }
}

void export_for_rbms(const std::filesystem::path& path, const PooledEntry& layer) {
  PendingFile pending(path);
  h5::File file = h5::File::create(pending.path());
  file.write_text("model_type", "BBRBM");
  file.write("update_1/params/weight_matrix", layer.array(train::weights.name));
  file.write("update_1/params/vbias", layer.array(train::visible_bias.name));
  file.write("update_1/params/hbias", layer.array(train::hidden_bias.name));
  file.close();
  pending.publish_unsynced();
}

void add_training_exports(Exports& exports) {
  for (const Kind* kind : {&train::kind, &plasticity::kind}) {
    exports.add(train::weights.of(*kind), train::visible_bias.of(*kind),
                train::hidden_bias.of(*kind));
    exports.add_bits(train::states.of(*kind));
    exports.add_file(train::weights.of(*kind), "rbms.h5", export_for_rbms);
  }
}

std::optional<Warning> idle_units_warning(const Scalar& scalar) {
  const bool saturated = scalar.quantity == train::saturated.name;
  if ((!saturated && scalar.quantity != train::dead.name) || scalar.value < idle_share_to_warn_of)
    return {};
  return Warning{
      .problem = fmt::format("at least {:.0f}% of the units are {}", 100 * idle_share_to_warn_of,
                             saturated ? "saturated" : "dead"),
      .advice = "Try more training.weight_decay or, with CD or PCD, a lower training.rate."};
}

const Registered<Topic> training_topic([] {
  return Topic{.order = 70,
               .figures = add_training_figures,
               .exports = add_training_exports,
               .warning = idle_units_warning};
});

}  // namespace
}  // namespace abstrata

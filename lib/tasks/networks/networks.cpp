// Plans the networks: one for each variant, data set, seed and stage of training.

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "kernels/instruction_set.h"
#include "quantities/train.h"
#include "tasks/networks/imported.h"
#include "tasks/networks/trajectory.h"
#include "tasks/networks/variants.h"

namespace abstrata {
namespace {

struct NetworkKeys {
  static constexpr auto table = "network";
  void declare(Keys& keys) {
    keys.add("layers", layers, "the widths from the bottom up",
             {.bounds = {1, most_units}, .applies = !only_imported});
    keys.add("data", data, "the data sets that get a network", {.effect = Effect::coverage});
  }

  bool only_imported = false;
  std::vector<int64_t> layers{500, 250, 120, 60, 30, 25, 20, 15, 10, 5};
  std::vector<std::string> data;
};

struct ExtensionKeys {
  static constexpr auto table = "training";
  void declare(Keys& keys) {
    keys.add("extend_to", extend_to, "the epochs at which further stages end",
             {.bounds = {1, 1e9}});
  }

  std::vector<size_t> extend_to;
};

/// All that one network is made from, in all its stages.
struct NetworkRecipe {
  const Variant& variant;
  const DataSet& data;
  int64_t seed;
  std::vector<ImportedRbm> imported;
  std::vector<int64_t> widths;  ///< Of all the layers, the imported ones first.
};

NetworkKeys read_network(const Study& study, const Variant& variant) {
  const bool imports = !read_keys<ImportKeys>(variant.network).weights.empty();
  // Widths that a variant inherits were not meant for weights that it brings itself.
  const Settings& widths =
      variant.own_network.has("weights") ? variant.own_network : variant.network;
  auto keys = read_keys(variant.network, NetworkKeys{imports && !widths.has("layers")});
  if (keys.only_imported) keys.layers.clear();
  keys.only_imported = imports && keys.layers.empty();
  variant.network.require_among("data", keys.data, study.settings.table("data").names());
  return keys;
}

std::vector<int64_t> widths_of(const Settings& network, const NetworkKeys& keys,
                               const std::vector<ImportedRbm>& imported) {
  std::vector<int64_t> widths(imported.size());
  std::ranges::transform(imported, widths.begin(), [](auto& one) { return one.rbm->units(); });
  if (keys.only_imported) return widths;
  if (std::ranges::mismatch(widths, keys.layers).in1 != widths.end()) {
    network.reject("layers", fmt::format("network.weights gives the lowest layers, of {} units. "
                                         "Start the list with those, or leave it out.",
                                         fmt::join(widths, ", ")));
  }
  return keys.layers;
}

/// The epoch at which each stage ends.
std::vector<size_t> stage_ends(const NetworkRecipe& recipe, const TrainingKeys& training) {
  const SampleFacts& data = recipe.data.train.facts;
  std::vector<size_t> ends{training.options(data.rows, data.columns, recipe.widths[0]).epochs};
  if (recipe.widths.size() == recipe.imported.size()) return ends;
  for (const size_t end : read_keys<ExtensionKeys>(recipe.variant.training).extend_to) {
    if (end <= ends.back()) {
      recipe.variant.training.reject(
          "extend_to", fmt::format("training has reached epoch {} before the stage that ends at "
                                   "{}. Count from the start, in rising order.",
                                   ends.back(), end));
    }
    ends.push_back(end);
  }
  return ends;
}

/// The states that the task which trains `layer` stores for the rows of `test`.
Layer test_states_of(const Layer& layer, const Layer& test) {
  Layer states = layer;
  states.facts.rows = test.facts.rows;
  states.digest = layer.digest.with("test states");
  states.samples = stored_states(layer.needs.front(), train::test_states, layer.facts.columns);
  return states;
}

/// Makes `training` go on from the layer `earlier`, which has had `before` epochs, until `end`.
void go_on_from(const Layer& earlier, size_t before, size_t end, LayerTraining& training) {
  training.keys.epochs = end - before;
  training.keys.epochs_before = before;
  training.keys.origin =
      Definition().with("input network", earlier.digest).with("training.extend_to", end);
  training.start = [task = earlier.needs.front()](const TaskContext& context, const BitMatrix&) {
    return read_rbm(context, task);
  };
}

/// Adds the layers of `network`. `earlier` is the stage before, and has no layers if there is none.
void plan_stage(Study& study, const NetworkRecipe& recipe, const Network& earlier, Network& network,
                std::vector<LayerTraining>& trainings) {
  const TrainingKeys keys = read_training(recipe.variant.training);
  Layer input = recipe.data.train;
  std::optional<Layer> test;
  if (keys.tempered() && keys.test_curve && recipe.imported.empty()) test = recipe.data.test;
  network.first_keys = earlier.first_keys;
  for (size_t i = 0; i < recipe.widths.size(); ++i) {
    const Place place{network.data, network.variant, network.seed, input.place.layer + 1,
                      recipe.widths[i]};
    if (earlier.layers.empty()) network.first_keys.push_back(training_key(place, input, keys));
    Task task;
    if (i < recipe.imported.size()) {
      task = import_task(place, input, recipe.imported[i]);
    } else {
      LayerTraining training{study.networks.size(), i, keys,
                             random_start(network.first_keys[i], place.width)};
      if (!earlier.layers.empty()) {
        go_on_from(earlier.layers[i], earlier.epochs, network.epochs, training);
      }
      task = training_task("train", place, input, training.keys, training.start, test);
      if (!earlier.layers.empty()) task.needs.push_back(earlier.layers[i].needs.front());
      trainings.push_back(std::move(training));
    }
    input = add_trained_layer(study.plan, task, input);
    if (test) test = test_states_of(input, *test);
    network.layers.push_back(input);
    study.layers.push_back(input);
  }
}

/// The last stage has the variant's name, and the others that of the epoch at which they end.
void plan_stages(Study& study, const NetworkRecipe& recipe, std::vector<LayerTraining>& trainings) {
  const std::vector<size_t> ends = stage_ends(recipe, read_training(recipe.variant.training));
  Network earlier;
  for (const size_t end : ends) {
    TrainingName name = recipe.variant.name;
    if (end != ends.back()) name.epoch = static_cast<int64_t>(end);
    Network network{.data = recipe.data.train.place.data,
                    .variant = name.text(),
                    .seed = recipe.seed,
                    .training = recipe.variant.training,
                    .epochs = end};
    plan_stage(study, recipe, earlier, network, trainings);
    study.networks.push_back(network);
    earlier = std::move(network);
  }
}

/// Refuses a grid that is too large before planning it, which would take long.
void foresee_layers(const Study& study, const std::vector<Variant>& variants) {
  const size_t epochs = read_keys<TrajectoryKeys>(study.settings.table("trajectory")).epochs.size();
  const bool is_limited = study.settings.table("trajectory").names().size() > 1;
  size_t layers = 0;
  for (const Variant& variant : variants) {
    const NetworkKeys keys = read_network(study, variant);
    const size_t stages = 1 + read_keys<ExtensionKeys>(variant.training).extend_to.size();
    layers += keys.layers.size() * (keys.data.empty() ? study.data.size() : keys.data.size()) *
              study.seeds.size() * std::max(stages, is_limited ? 0 : epochs);
  }
  // Each has at least its training and its entropy.
  require_plannable(2 * layers);
}

void plan_networks(Study& study) {
  choose_instruction_set();  // Refuses a bad $ABSTRATA_SIMD before any task meets it.
  std::vector<Variant> variants = read_variants(study);
  foresee_layers(study, variants);
  WeightImporter importer;
  std::vector<LayerTraining> trainings;
  std::string previous;
  for (Variant& variant : variants) {
    const NetworkKeys keys = read_network(study, variant);
    if (keys.layers.empty() && !keys.only_imported) continue;
    // Where nothing is trained, all the points of a grid are one network.
    if (keys.only_imported && study.analysis.plasticity.empty()) variant.name.point.clear();
    if (std::exchange(previous, variant.name.text()) == variant.name.text()) continue;
    for (const auto& [name, data] : study.data) {
      if (!keys.data.empty() && std::ranges::count(keys.data, name) == 0) continue;
      require_trainable(data.train, variant.network, "layers",
                        " To analyse the data alone, set network.layers = [].");
      for (const int64_t seed : study.seeds) {
        const auto imported = importer.stack(study, variant.network, data.train, seed);
        plan_stages(study,
                    {variant, data, seed, imported, widths_of(variant.network, keys, imported)},
                    trainings);
      }
    }
  }
  plan_trajectories(study, trainings);
}

const Registered<Planner> networks_planner([] {
  return Planner{Stage::networks,
                 "train",
                 plan_networks,
                 {keys_of<NetworkKeys>(), keys_of<ImportKeys>(), keys_of<TrainingKeys>(),
                  keys_of<ExtensionKeys>(), keys_of<TrajectoryKeys>()}};
});

}  // namespace
}  // namespace abstrata

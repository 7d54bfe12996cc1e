#include "analysis/plasticity/change.h"

#include <algorithm>

#include "plan/selection.h"
#include "quantities/plasticity.h"
#include "quantities/relations.h"
#include "quantities/train.h"
#include "tasks/controls/controls.h"
#include "tasks/networks/variants.h"

namespace abstrata {
namespace {

struct PlasticityKeys {
  static constexpr auto table = "plasticity";
  void declare(Keys& keys) {
    keys.add("start", start, "from which weights a layer is retrained",
             {.words = {"trained", "initial"}});
    keys.add("control", control, "also retrain on the first data set",
             {.effect = Effect::coverage});
  }

  std::string start = "trained";
  bool control = true;
};

/// Trains the layer `original` again, on `input`, and measures how far its weights move.
Task retraining_task(const Layer& original, RandomKey first_key, const Place& place,
                     const Layer& input, const TrainingKeys& training, const PlasticityKeys& keys) {
  const TaskId first = original.needs.front();
  TrainingStart start = [first](const TaskContext& context, const BitMatrix&) {
    return read_rbm(context, first);
  };
  if (keys.start == "initial") start = random_start(first_key, original.facts.columns);

  Task task = training_task("plasticity", place, input, training, start);
  task.definition.with("input network", original.digest);
  task.definition.with("plasticity.start", keys.start);
  task.needs.push_back(first);
  task.capacity.scalars = plasticity::kind.scalars();
  task.run = [first, retrain = task.run](const TaskContext& context) {
    Outputs outputs = retrain(context);
    const WeightChange change =
        weight_change(context.vector(first, train::weights),
                      outputs.arrays.at(train::weights.name).vector<float>());
    outputs.scalars = {plasticity::rms(change.rms), plasticity::relative(change.relative),
                       plasticity::cosine(change.cosine)};
    return outputs;
  };
  return task;
}

/// What `layer`, as it was first trained, makes of `input`.
Layer passed_through(const Layer& layer, const Layer& input) {
  Layer passed = input;
  passed.facts = {.rows = input.facts.rows, .columns = layer.facts.columns};
  passed.digest = input.digest.with("through").with(layer.digest);
  passed.needs.push_back(layer.needs.front());
  passed.samples = [=, key = passed.digest](const TaskContext& context) {
    Checkpoint unsaved;
    const RoundedRbm model(read_rbm(context, layer.needs.front()));
    return std::make_shared<const Samples>(
        pass_up(model, *input.bits(context), key, unsaved).states);
  };
  return passed;
}

/// Retrains the lowest layers of `network`, its `stack`, on the data set `second`. The layers below
/// the one in training are the retrained ones, unless they are `frozen`.
void plan_retraining(Study& study, const Network& network, const std::string& second,
                     std::span<const Layer> stack, const PlasticityKeys& keys,
                     bool frozen = false) {
  const TrainingKeys training = read_training(study, network);
  Layer input = find_data(study, second, study.settings, "data").train;
  for (const Layer& original : stack) {
    Place place = original.place;
    place.data = DataName{network.data, second}.text();
    if (frozen) place.variant = VariantName{network.variant, Control::frozen}.text();
    const RandomKey first_key = network.first_keys[place.layer - 1];
    const Layer retrained = add_trained_layer(
        study.plan, retraining_task(original, first_key, place, input, training, keys), input);
    input = frozen ? passed_through(original, input) : retrained;
  }
}

void check_plasticity_pair(const Study& study, const Settings& analysis,
                           const std::vector<std::string>& pair) {
  if (pair.size() != 2) {
    analysis.reject("plasticity", R"(give pairs of data sets, such as [["mnist", "fashion"]].)");
  }
  const SampleFacts& first = find_data(study, pair[0], analysis, "plasticity").train.facts;
  const Layer& second = find_data(study, pair[1], analysis, "plasticity").train;
  if (first.columns != second.facts.columns) {
    analysis.reject("plasticity",
                    fmt::format("'{}' has {} columns and '{}' has {}, so no network takes both. "
                                "Pair data sets of the same width.",
                                pair[0], first.columns, pair[1], second.facts.columns));
  }
  if (std::ranges::count(study.networks, pair[0], &Network::data) == 0) {
    analysis.reject("plasticity", fmt::format("'{}' has no network to retrain. See network.layers "
                                              "and network.data.",
                                              pair[0]));
  }
  require_trainable(second, analysis, "plasticity", "");
}

void plan_plasticity(Study& study) {
  const Selection selection = read_selection(study, "plasticity");
  const ChosenControls controls(study);
  const Settings analysis = study.settings.table("analysis");
  const auto keys = read_keys<PlasticityKeys>(study.settings.table("plasticity"));
  for (const std::vector<std::string>& pair : study.analysis.plasticity) {
    check_plasticity_pair(study, analysis, pair);
    for (const Network& network : study.networks) {
      if (network.data != pair[0] || network.midway) continue;
      const std::span<const Layer> stack = selection.covered_stack(network);
      plan_retraining(study, network, pair[1], stack, keys);
      if (keys.control) plan_retraining(study, network, pair[0], stack, keys);
      plan_retraining(study, network, pair[1], controls.covered_part(Control::frozen, stack), keys,
                      true);
    }
  }
}

const Registered<Planner> plasticity_planner([] {
  return Planner{Stage::rest, "plasticity", plan_plasticity, {keys_of<PlasticityKeys>()}};
});

}  // namespace
}  // namespace abstrata

#include "analysis/plasticity.h"

#include <algorithm>
#include <span>

#include "tasks/networks/train.h"

namespace abstrata {
namespace {

/// Trains the layer `original` again, on `input`, and measures how far its weights move.
Task retraining_task(const Layer& original, const Place& place, const Layer& input,
                     const Training& training, bool afresh) {
  const TaskId first = original.needs.front();
  TrainingStart start = [first](const TaskContext& context, const BitMatrix&) {
    return read_rbm(context, first);
  };
  if (afresh) start = random_start(original.digest, original.facts.columns);

  Task task = training_task("plasticity", place, input, training, start);
  task.definition.with("input network", original.digest);
  task.definition.with("plasticity.start", afresh ? "initial" : "trained");
  task.needs.push_back(first);
  task.capacity.scalars = 3;
  task.run = [first, train = task.run](const TaskContext& context) {
    Outputs outputs = train(context);
    const WeightChange change = weight_change(context.read(first, "weights").vector<float>(),
                                              outputs.arrays.at("weights").vector<float>());
    outputs.scalars = {{"plasticity.rms", change.rms},
                       {"plasticity.relative", change.relative},
                       {"plasticity.cosine", change.cosine}};
    return outputs;
  };
  return task;
}

/// Retrains `network` on the data set `second`, as far up as `selection` reaches.
void plan_retraining(Study& study, const Network& network, const std::string& second,
                     const Selection& selection, bool afresh) {
  const Training training = read_training(study, network.variant);
  size_t depth = network.layers.size();
  while (depth > 0 && !selection.covers(network.layers[depth - 1].place)) --depth;

  Layer input = find_data(study, second, study.settings, "data").train;
  for (const Layer& original : std::span(network.layers).first(depth)) {
    Place place = original.place;
    place.data += ">" + second;
    input = add_trained_layer(study.plan, retraining_task(original, place, input, training, afresh),
                              input);
  }
}

void check_plasticity_pair(const Study& study, const Settings& analysis,
                           const std::vector<std::string>& pair) {
  if (pair.size() != 2) {
    analysis.reject("plasticity", R"(give pairs of data sets, such as [["mnist", "fashion"]].)");
  }
  const SampleFacts& first = find_data(study, pair[0], analysis, "plasticity").train.facts;
  const SampleFacts& second = find_data(study, pair[1], analysis, "plasticity").train.facts;
  if (first.columns != second.columns) {
    analysis.reject("plasticity",
                    fmt::format("'{}' has {} columns and '{}' has {}, so no network takes both. "
                                "Pair data sets of the same width.",
                                pair[0], first.columns, pair[1], second.columns));
  }
  if (std::ranges::count(study.networks, pair[0], &Network::data) == 0) {
    analysis.reject("plasticity", fmt::format("'{}' has no network to retrain. See network.layers "
                                              "and network.data.",
                                              pair[0]));
  }
  if (!second.binary) {
    analysis.reject("plasticity",
                    fmt::format("networks are trained on bits, and [data.{}] is not binary: {}",
                                pair[1], second.why_not_binary));
  }
}

void plan_plasticity(Study& study) {
  const Selection selection(study, "plasticity");
  const Settings analysis = study.settings.table("analysis");
  const Settings settings = study.settings.table("plasticity");
  const bool afresh = settings.choice("start", "trained", {"trained", "initial"}) == "initial";
  const bool control = settings.flag("control", true);
  for (const std::vector<std::string>& pair : analysis.text_lists("plasticity")) {
    check_plasticity_pair(study, analysis, pair);
    for (const Network& network : study.networks) {
      if (network.data != pair[0]) continue;
      plan_retraining(study, network, pair[1], selection, afresh);
      if (control) plan_retraining(study, network, pair[0], selection, afresh);
    }
  }
}

const Planner plasticity_planner(Stage::other, "plasticity", plan_plasticity);

}  // namespace
}  // namespace abstrata

// How far apart the weights of two seeds are: where a change under retraining saturates.

#include <numeric>
#include <set>

#include "analysis/plasticity/change.h"
#include "analysis/plasticity/matching.h"
#include "plan/selection.h"
#include "quantities/controls.h"
#include "quantities/train.h"
#include "tasks/networks/train.h"

namespace abstrata {
namespace {

struct LayerPair {
  Layer first;
  Layer second;

  UnitMatching matching(const TaskContext& context) const {
    if (first.place.layer > 0)
      return match_units(*first.bits(context), *second.bits(context), context.checkpoint);
    UnitMatching same{std::vector<size_t>(first.facts.columns),
                      std::vector(first.facts.columns, 1)};
    std::iota(same.counterpart.begin(), same.counterpart.end(), 0);
    return same;
  }
};

Task unrelated_task(const LayerPair& layers, const LayerPair& inputs) {
  Task task = task_on(layers.first, "unrelated", 1);
  task.definition.with("other network", layers.second.digest);
  for (const Layer* layer : {&layers.second, &inputs.first, &inputs.second}) {
    task.needs.insert(task.needs.end(), layer->needs.begin(), layer->needs.end());
  }
  task.capacity.scalars = unrelated::kind.scalars();
  const auto widest =
      static_cast<double>(std::max(layers.first.facts.columns, inputs.first.facts.columns));
  const auto rows = static_cast<double>(layers.first.facts.rows);
  task.cost = {widest * rows * (2e-9 + 1e-11 * widest), widest * (rows + 60 * widest)};
  task.run = [layers, inputs](const TaskContext& context) {
    const Matrix<float> other =
        matched_weights(context.matrix(layers.second.needs.front(), train::weights),
                        inputs.matching(context), layers.matching(context));
    const std::vector<float> own = context.vector(layers.first.needs.front(), train::weights);
    return Outputs{{unrelated::relative(weight_change(own, other.values).relative)}};
  };
  return task;
}

/// Compares each retrained network with that of the seed before, so more seeds only add tasks.
void plan_unrelated(Study& study) {
  const Selection selection = read_selection(study, "plasticity");
  std::set<std::string> retrained;
  for (const auto& pair : study.analysis.plasticity) {
    if (!pair.empty()) retrained.insert(pair[0]);
  }
  std::map<Place, const Network*> networks;
  for (const Network& network : study.networks) {
    if (retrained.contains(network.data) && !network.midway)
      networks[{network.data, network.variant, network.seed}] = &network;
  }
  for (const auto& [place, own] : networks) {
    const auto before = networks.find({place.data, place.variant, place.seed - 1});
    for (size_t i = 0; before != networks.end() && i < own->layers.size(); ++i) {
      if (!selection.covers(own->layers[i].place)) continue;
      const Network& other = *before->second;
      study.plan.add(unrelated_task({own->layers[i], other.layers[i]},
                                    {input_of(study, *own, i), input_of(study, other, i)}));
    }
  }
}

const Registered<Planner> unrelated_planner([] {
  return Planner{Stage::rest, "unrelated", plan_unrelated};
});

}  // namespace
}  // namespace abstrata

#include <algorithm>

#include "analysis/algebra/singular_values.h"
#include "plan/selection.h"
#include "quantities/train.h"
#include "quantities/trajectory.h"
#include "tasks/networks/trajectory.h"

namespace abstrata {
namespace {

Task singular_task(const Layer& layer, size_t inputs) {
  const size_t narrow = std::min(inputs, layer.facts.columns);
  const auto weights = static_cast<double>(inputs * layer.facts.columns);
  Task task{singular::kind.name, layer.place, layer.group + "/singular",
            Definition(singular::kind.name, 1).with("input", layer.digest), layer.needs};
  task.capacity = {singular::kind.scalars(), {singular::values.room({narrow})}};
  task.cost = {weights * (1e-8 + 2e-10 * narrow), 24 * weights};
  task.run = [trained = layer.needs.front()](const TaskContext& context) {
    const std::vector<double> values =
        singular_values(context.matrix(trained, train::weights), context.checkpoint);
    return Outputs{{singular::largest(values.front())}, {singular::values(values)}};
  };
  return task;
}

void plan_singular(Study& study) {
  const Selection selection = read_selection(study, "singular");
  const auto trajectory = read_keys<TrajectoryKeys>(study.settings.table("trajectory"));
  if (!study.runs("singular") && trajectory.epochs.empty()) return;
  for (const Network& network : study.networks) {
    for (size_t i = 0; i < network.layers.size(); ++i) {
      if (!selection.covers(network.layers[i].place)) continue;
      study.plan.add(singular_task(network.layers[i], input_of(study, network, i).facts.columns));
    }
  }
}

const Registered<Planner> singular_planner([] {
  return Planner{Stage::analyses, "singular", plan_singular};
});

}  // namespace
}  // namespace abstrata

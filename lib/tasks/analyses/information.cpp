#include "analysis/information.h"

#include "plan/study.h"
#include "quantities/information.h"

namespace abstrata {
namespace {

Task information_task(const Layer& layer) {
  const auto rows = static_cast<double>(layer.facts.rows);
  const auto words = static_cast<double>(words_for(layer.facts.columns));
  Task task = task_on(layer, "information", 2);
  task.capacity.scalars = information::kind.scalars();
  task.cost = {.seconds = rows * (20e-9 + 15e-9 * words), .bytes = rows * (64 + 24 * words)};
  task.run = [layer](const TaskContext& context) {
    const Information found = measure_information(*layer.bits(context));
    const Flag flag = found.biased_beyond(found.error) ? Flag::undersampled : Flag::none;
    return Outputs{{information::entropy(found.entropy, flag),
                    information::relevance(found.relevance, flag),
                    information::unseen(found.unseen), information::entropy_bias(found.bias)}};
  };
  return task;
}

void plan_information(Study& study) {
  for (const Layer& layer : study.layers) {
    if (layer.facts.binary) study.plan.add(information_task(layer));
  }
}

const Registered<Planner> information_planner([] {
  return Planner{Stage::rest, "information", plan_information, {}};
});

}  // namespace
}  // namespace abstrata

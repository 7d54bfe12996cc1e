#include "analysis/information.h"

#include "plan/study.h"

namespace abstrata {
namespace {

Task information_task(const Layer& layer) {
  const auto rows = static_cast<double>(layer.facts.rows);
  const auto words = static_cast<double>(words_for(layer.facts.columns));
  Task task = task_on(layer, "information", 1);
  task.capacity.scalars = 3;
  task.cost = {.seconds = rows * (20e-9 + 15e-9 * words), .bytes = rows * (64 + 24 * words)};
  task.run = [layer](const TaskContext& context) {
    const Information information = measure_information(*layer.bits(context));
    const Flag flag = information.undersampled() ? Flag::undersampled : Flag::none;
    return Outputs{.scalars = {{"entropy", information.entropy, NAN, flag},
                               {"relevance", information.relevance, NAN, flag},
                               {"unseen", information.unseen}}};
  };
  return task;
}

void plan_information(Study& study) {
  for (const Layer& layer : study.layers) {
    if (layer.facts.binary) study.plan.add(information_task(layer));
  }
}

const Planner information_planner(Stage::other, "information", plan_information);

}  // namespace
}  // namespace abstrata

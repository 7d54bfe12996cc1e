#include "analysis/content/responses.h"

#include "plan/selection.h"
#include "quantities/content.h"

namespace abstrata {
namespace {

Task responses_task(const Layer& layer, const Layer& data) {
  constexpr size_t most_units_shown = 32;
  const size_t units = std::min(layer.facts.columns, most_units_shown);
  Task task = task_on(layer, "responses", 1);
  task.capacity.arrays = {responses::differences.room({units, data.facts.columns})};
  const auto bytes = static_cast<double>(data.facts.rows * bytes_for(data.facts.columns));
  task.cost = {1e-9 * units * bytes, 2 * bytes};
  task.run = [=](const TaskContext& context) {
    return Outputs{{},
                   {responses::differences(unit_responses(*layer.bits(context), *data.bits(context),
                                                          units, context.checkpoint))}};
  };
  return task;
}

void plan_responses(Study& study) {
  const Selection selection = read_selection(study, "responses");
  if (!study.runs("responses")) return;
  for (const Network& network : study.networks) {
    const Layer& data = find_data(study, network.data, study.settings, "data").train;
    for (const Layer& layer : network.layers) {
      if (selection.covers(layer.place)) study.plan.add(responses_task(layer, data));
    }
  }
}

const Registered<Planner> responses_planner([] {
  return Planner{Stage::analyses, "responses", plan_responses};
});

}  // namespace
}  // namespace abstrata

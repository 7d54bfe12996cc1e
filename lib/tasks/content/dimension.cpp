#include "analysis/content/dimension.h"

#include "plan/selection.h"
#include "quantities/content.h"

namespace abstrata {
namespace {

Task dimension_task(const Layer& layer) {
  if (layer.facts.rows < least_dimension_rows) {
    refuse("a dimension takes at least {} rows, and '{}' has {}.", least_dimension_rows,
           layer.place.data, layer.facts.rows);
  }
  Task task = task_on(layer, "dimension", 1);
  task.capacity.scalars = dimension::kind.scalars();
  const double block = std::min(layer.facts.rows / 10.0, 1000.0);
  const auto words = static_cast<double>(words_for(layer.facts.columns));
  task.cost = {5 * block * block * (2e-9 + 2e-9 * words) + 0.01 * words,
               layer.facts.rows * (8 + 16 * words)};
  task.run = [layer](const TaskContext& context) {
    const BinaryDimension found = binary_dimension(*layer.bits(context), layer.facts.recording,
                                                   context.key, context.checkpoint);
    const Flag flag = found.identified() ? Flag::none : Flag::unidentified;
    return Outputs{{dimension::bits(found.dimension, flag), dimension::slope(found.slope, flag),
                    dimension::misfit(found.misfit)}};
  };
  return task;
}

void plan_dimensions(Study& study) {
  for (const Layer& layer : layers_to_measure(study, "dimension", Measures::bits_of_layers))
    study.plan.add(dimension_task(layer));
}

const Registered<Planner> dimension_planner([] {
  return Planner{Stage::analyses,
                 "dimension",
                 plan_dimensions,
                 {},
                 {"Estimates the intrinsic dimension of the bits in a file.", "raster.npy"}};
});

}  // namespace
}  // namespace abstrata

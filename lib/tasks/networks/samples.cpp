#include "network/cost.h"
#include "network/generation.h"
#include "tasks/networks/train.h"

namespace abstrata {
namespace {

/// Generates a few rows from the network that `layers` make, for the report to show.
Task samples_task(std::span<const Layer> layers, const SampleFacts& data,
                  const GenerationOptions& options) {
  const Layer& top = layers.back();
  Task task = task_on(top, "samples", 1);
  task.needs.clear();
  size_t inputs = data.columns;
  for (const Layer& layer : layers) {
    task.needs.push_back(layer.needs.front());
    const size_t units = layer.facts.columns;
    const double steps = &layer == &top ? options.steps + 1 : 1;
    task.cost.seconds +=
        1e-8 * inputs * units + options.count * steps * gibbs_step_seconds(inputs, units, 0.2);
    task.cost.bytes += 12.0 * inputs * units + 4.0 * options.count * inputs;
    inputs = units;
  }
  task.capacity.arrays = {{"bits", {Element::uint8, {options.count, bytes_for(data.columns)}}},
                          {"shades", {Element::uint8, {options.count, data.columns}}}};
  task.run = [options, trained = task.needs](const TaskContext& context) {
    std::vector<Rbm> stack;
    stack.reserve(trained.size());
    for (const TaskId layer : trained) stack.push_back(read_rbm(context, layer));
    const Generated rows = generate(stack, {}, options, context.key, context.checkpoint);
    return Outputs{{}, {{"bits", Array(pack_bytes(rows.bits))}, {"shades", Array(rows.shades)}}};
  };
  return task;
}

void plan_samples(Study& study) {
  const Settings settings = study.settings.table("samples");
  GenerationOptions options;
  options.count = settings.integer("count", 32, {0, 10'000});
  options.steps = settings.integer("steps", options.steps, {0, 100'000'000});
  if (options.count == 0) return;
  for (const Network& network : study.networks) {
    // At every depth, so that adding layers to a study leaves all its earlier tasks in it.
    for (size_t depth = 1; depth <= network.layers.size(); ++depth) {
      Task task = samples_task(std::span(network.layers).first(depth),
                               input_of(study, network, 0).facts, options);
      task.definition.with(settings.definition());
      study.plan.add(task);
    }
  }
}

const Planner samples_planner(Stage::other, "samples", plan_samples);

}  // namespace
}  // namespace abstrata

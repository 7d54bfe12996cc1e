#include "quantities/samples.h"
#include "network/cost.h"
#include "network/generation.h"
#include "tasks/networks/train.h"

namespace abstrata {
namespace {

struct SamplesKeys {
  static constexpr auto table = "samples";
  void declare(Keys& keys) {
    keys.add("count", options.count, "rows to generate for the report",
             {.bounds = {0, 10'000}, .implied = 32});
    keys.add("steps", options.steps, "Gibbs steps before each",
             {.bounds = {0, 1e8}, .implied = 1000});
  }

  GenerationOptions options{.count = 32};
};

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
  task.capacity.arrays = {samples::bits.room({options.count, bytes_for(data.columns)}),
                          samples::shades.room({options.count, data.columns})};
  task.run = [options, trained = task.needs](const TaskContext& context) {
    std::vector<Rbm> stack;
    stack.reserve(trained.size());
    for (const TaskId layer : trained) stack.push_back(read_rbm(context, layer));
    const Generated rows = generate(stack, {}, options, context.key, context.checkpoint);
    return Outputs{{}, {samples::bits(pack_bytes(rows.bits)), samples::shades(rows.shades)}};
  };
  return task;
}

void plan_samples(Study& study) {
  const auto keys = read_keys<SamplesKeys>(study.settings.table("samples"));
  if (keys.options.count == 0) return;
  for (const Network& network : study.networks) {
    if (network.midway) continue;
    // At every depth, so that adding layers to a study leaves all its earlier tasks in it.
    for (size_t depth = 1; depth <= network.layers.size(); ++depth) {
      Task task = samples_task(std::span(network.layers).first(depth),
                               input_of(study, network, 0).facts, keys.options);
      task.definition.with(definition_of(keys));
      study.plan.add(task);
    }
  }
}

const Registered<Planner> samples_planner([] {
  return Planner{Stage::rest, "samples", plan_samples, {keys_of<SamplesKeys>()}};
});

}  // namespace
}  // namespace abstrata

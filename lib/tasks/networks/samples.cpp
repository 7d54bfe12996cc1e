#include "quantities/samples.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/resemblance/resemblance.h"
#include "network/cost.h"
#include "network/likelihood.h"
#include "network/sampling/generation.h"
#include "tasks/networks/train.h"

namespace abstrata {
namespace {

struct SamplesKeys {
  static constexpr auto table = "samples";
  void declare(Keys& keys) {
    keys.add("count", options.count, "rows to generate for the report",
             {.bounds = {0, 10'000}, .implied = 32});
    keys.add("steps", options.steps, "Gibbs steps, unless the draws are exact",
             {.bounds = {0, 1e8}, .implied = 1000, .effect = Effect::effort});
  }

  GenerationOptions options{.count = 32};
};

/// So many rows are drawn for the comparison, however few are kept.
constexpr size_t least_checked_rows = 256;

Outputs samples_outputs(const Generated& rows, size_t kept, const Resemblance& found) {
  // Then the collapse may be the sampler's own.
  const Flag flag = found.collapsed() && rows.top.missed_data() ? Flag::unconverged : Flag::none;
  std::vector<size_t> first(kept);
  std::iota(first.begin(), first.end(), 0);
  Matrix<uint8_t> shades(kept, rows.shades.columns);
  std::copy_n(rows.shades.values.begin(), shades.values.size(), shades.values.begin());
  Outputs outputs{
      {samples::collapsed(found.collapsed() ? 1 : 0), samples::offset(found.offset),
       samples::spread(found.spread), samples::leading_spread(found.leading_spread),
       samples::pair_correlation(found.pair_correlation)},
      {samples::bits(pack_bytes(select_rows(rows.bits, first))), samples::shades(shades),
       samples::input_means(found.data_means), samples::means(found.sample_means)}};
  if (!rows.top.exact)
    outputs.scalars.push_back(samples::disagreement(rows.top.disagreement, flag));
  if (found.data_points.rows > 0) {
    outputs.arrays.insert(
        {samples::input_points(found.data_points), samples::points(found.sample_points)});
  }
  std::erase_if(outputs.scalars, [](const Scalar& scalar) { return std::isnan(scalar.value); });
  return outputs;
}

double top_sampling_seconds(size_t inputs, size_t units, const GenerationOptions& options) {
  const auto [narrow, wide] = std::minmax(inputs, units);
  const double comparison = 2e-10 * std::pow(std::min<size_t>(inputs, 512), 3);
  if (narrow <= most_enumerated_units) {
    return comparison + std::exp2(narrow) * (5e-8 + 2e-8 * panels_for(wide));
  }
  return comparison +
         1.4 * (options.count + 128) * options.steps * gibbs_step_seconds(inputs, units, 0.3);
}

/// Draws rows from the network that `layers` make: a few for the report to show, and enough to
/// compare its top RBM with `input`, on which that was trained.
Task samples_task(std::span<const Layer> layers, const SampleFacts& data, const Layer& input,
                  GenerationOptions options) {
  const Layer& top = layers.back();
  const size_t kept = options.count;
  options.count = std::max(kept, least_checked_rows);
  Task task = task_on(top, "samples", 2);
  task.needs.clear();
  size_t inputs = data.columns;
  for (const Layer& layer : layers) {
    task.needs.push_back(layer.needs.front());
    const size_t units = layer.facts.columns;
    task.cost.seconds +=
        1e-8 * inputs * units + options.count * gibbs_step_seconds(inputs, units, 0.5);
    task.cost.bytes +=
        (&layer == &top ? 48.0 : 12.0) * inputs * units + 4.0 * options.count * inputs;
    inputs = units;
  }
  const size_t columns = input.facts.columns;
  task.cost.seconds += top_sampling_seconds(columns, top.facts.columns, options);
  task.capacity = {
      samples::kind.scalars(),
      {samples::bits.room({kept, bytes_for(data.columns)}),
       samples::shades.room({kept, data.columns}), samples::input_means.room({columns}),
       samples::means.room({columns}), samples::input_points.room({most_pictured_points, 2}),
       samples::points.room({most_pictured_points, 2})}};
  task.run = [=, trained = task.needs](const TaskContext& context) {
    std::vector<Rbm> stack;
    stack.reserve(trained.size());
    for (const TaskId layer : trained) stack.push_back(read_rbm(context, layer));
    const std::shared_ptr<const BitMatrix> real = input.bits(context);
    const Generated rows = generate(stack, *real, options, context.key, context.checkpoint);
    return samples_outputs(rows, kept,
                           compare_with_data(rows.top.visible, *real, context.key.with("compare")));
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
      Task task =
          samples_task(std::span(network.layers).first(depth), input_of(study, network, 0).facts,
                       input_of(study, network, depth - 1), keys.options);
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

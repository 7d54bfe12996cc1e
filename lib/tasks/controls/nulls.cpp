// Layers that stand in for real ones, for "models" to measure beside them.

#include <numeric>

#include "analysis/tiling.h"
#include "network/cost.h"
#include "network/untrained.h"
#include "plan/selection.h"
#include "tasks/analyses/ising.h"
#include "tasks/analyses/models.h"
#include "tasks/controls/controls.h"
#include "tasks/networks/train.h"

namespace abstrata {
namespace {

/// Where the null of `layer` goes. What it holds is left to the caller.
Layer null_of(const Layer& layer, Control control) {
  Layer null = layer;
  null.place.variant = VariantName{layer.place.variant, control}.text();
  null.group =
      fmt::format("/nulls/{}{}", control_names.at(static_cast<size_t>(control)), layer.group);
  null.facts.column_names.clear();
  return null;
}

/// The narrower of two successive layers at the width of the other, or a little more. It takes the
/// place of `upper`, so that adding layers only adds nulls.
Layer tiled_null(const Layer& lower, const Layer& upper) {
  const auto& [narrow, wide] = std::minmax(lower, upper, [](const Layer& a, const Layer& b) {
    return a.facts.columns < b.facts.columns;
  });
  const size_t copies = (wide.facts.columns + narrow.facts.columns - 1) / narrow.facts.columns;
  Layer null = null_of(upper, Control::tiled);
  null.facts = {narrow.facts.rows, copies * narrow.facts.columns, true, narrow.facts.recording};
  null.place.width = static_cast<int64_t>(null.facts.columns);
  null.digest = narrow.digest.with("tiled").with(copies);
  null.needs = narrow.needs;
  null.samples = [source = narrow, copies, key = null.digest](const TaskContext& context) {
    return std::make_shared<const Samples>(
        tiled(*source.bits(context), copies, source.facts.recording, key));
  };
  return null;
}

void plan_tiled_nulls(Study& study, const ChosenControls& controls, std::vector<Layer> measured) {
  std::ranges::sort(measured, {}, &Layer::place);
  const auto stack_of = [](const Place& place) {
    return std::tie(place.data, place.variant, place.seed);
  };
  for (size_t i = 1; i < measured.size(); ++i) {
    const Place& lower = measured[i - 1].place;
    const Place& upper = measured[i].place;
    if (!controls.cover(Control::tiled, upper)) continue;
    if (lower.layer > 0 && stack_of(lower) == stack_of(upper) && lower.width != upper.width) {
      study.nulls.push_back(tiled_null(measured[i - 1], measured[i]));
    }
  }
}

/// `input` is what `layer` was trained on, and `below` the null's own layer below.
Layer add_untrained_null(Plan& plan, const Layer& layer, const Layer& input, const Layer& below) {
  Task task = task_on(layer, "null", 1);
  task.definition.with("control", "untrained");
  task.needs.insert(task.needs.end(), input.needs.begin(), input.needs.end());
  task.needs.insert(task.needs.end(), below.needs.begin(), below.needs.end());
  const TrainingSize size{input.facts.rows, input.facts.columns, layer.facts.columns};
  task.cost = {3 * training_seconds(size, {.epochs = 0}), training_bytes(size, {})};
  task.run = [layer, input, below](const TaskContext& context) {
    Checkpoint unsaved;
    const RoundedRbm trained(read_rbm(context, layer.needs.front()));
    const double noise = pass_up(trained, *input.bits(context), context.key, unsaved).noise;
    const LayerResponse response = untrained_response(*below.bits(context), layer.facts.columns,
                                                      noise, context.key, context.checkpoint);
    return Outputs{{null_layer::noise(response.noise)},
                   {null_layer::states(pack_bytes(response.states))}};
  };
  Layer null = null_of(layer, Control::untrained);
  const size_t width = null.facts.columns;
  task.place = null.place;
  task.group = null.group;
  task.capacity = {null_layer::kind.scalars(),
                   {null_layer::states.room({null.facts.rows, bytes_for(width)})}};
  const TaskId id = plan.add(std::move(task));
  null.digest = plan.digest(id);
  null.needs = {id};
  null.samples = stored_states(id, null_layer::states, width);
  return null;
}

void plan_untrained_nulls(Study& study, const ChosenControls& controls) {
  const Selection selection = read_selection(study, "models");
  for (const Network& network : study.networks) {
    const auto stack = controls.covered_part(Control::untrained, selection.covered_stack(network));
    Layer below = input_of(study, network, 0);
    for (size_t i = 0; i < stack.size(); ++i) {
      below = add_untrained_null(study.plan, stack[i], input_of(study, network, i), below);
      if (controls.cover(Control::untrained, stack[i].place)) study.nulls.push_back(below);
    }
  }
}

/// As many rows as the layer has, of those that the check of its fit drew.
Layer pairwise_null(Study& study, const Layer& layer) {
  const TaskId fit = plan_ising_fit(study, layer, true);
  Layer null = null_of(layer, Control::pairwise);
  null.facts.recording = true;  // The rows follow each other in chains.
  null.digest = study.plan.digest(fit).with("drawn");
  null.needs = {fit};
  null.samples = [fit, count = layer.facts.rows](const TaskContext& context) {
    std::vector<size_t> rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    return std::make_shared<const Samples>(
        select_rows(read_ising_fit(context, fit).check.drawn, rows));
  };
  return null;
}

void plan_nulls(Study& study) {
  const ChosenControls controls(study);
  if (!study.runs("models")) return;
  const std::vector<Layer> measured = layers_to_measure(study, "models", Measures::bits_of_layers);
  plan_tiled_nulls(study, controls, measured);
  plan_untrained_nulls(study, controls);
  const size_t widest = read_keys<ModelsKeys>(study.settings.table("models")).ising_width;
  for (const Layer& layer : measured) {
    if (!controls.cover(Control::pairwise, layer.place)) continue;
    if (layer.place.layer > 0 && layer.facts.columns <= widest)
      study.nulls.push_back(pairwise_null(study, layer));
  }
}

const Registered<Planner> nulls_planner([] {
  return Planner{Stage::nulls, "controls", plan_nulls, {keys_of<ControlKeys>()}};
});

}  // namespace
}  // namespace abstrata

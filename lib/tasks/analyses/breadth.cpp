#include "analysis/breadth.h"

#include <algorithm>

#include "analysis/hfm/hfm.h"
#include "core/text.h"
#include "plan/selection.h"
#include "quantities/breadth.h"
#include "tasks/analyses/hfm.h"

namespace abstrata {
namespace {

/// The divergence from the HFM on `rows` random rows. It falls with the number of rows whatever the
/// data, which would favour a union over its parts.
Task breadth_task(const Layer& layer, size_t rows, const HfmKeys& keys) {
  Task task = task_on(layer, "breadth", 2);
  task.group += fmt::format("_{}", rows);
  task.definition.with(definition_of(keys)).with("rows", rows);
  task.capacity.scalars = 1;
  task.cost = hfm_cost(layer.facts, 1);
  task.run = [layer, rows, rule = keys.gauge](const TaskContext& context) {
    const std::vector<size_t> chosen = Random(context.key).subset(layer.facts.rows, rows);
    const auto states = IndexedStates::from_rows(select_rows(*layer.bits(context), chosen));
    const HfmMeasure measure = measure_hfm(states, rule, context.checkpoint);
    const CountedKl kl = counted_kl(states, measure, measure.fits[0]);
    return Outputs{{breadth::kl.at(rows, kl.value, kl.biased ? Flag::undersampled : Flag::none)}};
  };
  return task;
}

void check_breadth(const Study& study) {
  const Settings analysis = study.settings.table("analysis");
  const std::vector<std::string>& breadth = study.analysis.breadth;
  std::vector<std::string> stacks;
  for (const Layer& layer : study.layers) {
    if (layer.place.layer > 0 && std::ranges::count(stacks, layer.place.data) == 0) {
      stacks.push_back(layer.place.data);
    }
  }
  for (const std::string& name : breadth) {
    if (std::ranges::count(stacks, name) == 0) {
      analysis.reject("breadth", fmt::format("'{}' is not a data set with layers to compare. {}",
                                             name, suggest(name, stacks)));
    }
    if (std::ranges::count(breadth, name) > 1) {
      analysis.reject("breadth", fmt::format("'{}' is listed twice. Keep one.", name));
    }
  }
}

std::vector<BreadthStep> read_breadth_steps(const Study& study) {
  check_breadth(study);
  const std::vector<std::string>& breadth = study.analysis.breadth;
  std::vector<BreadthStep> steps = breadth_steps(breadth, [&](const std::string& name) {
    const auto data = std::ranges::find(study.data, name, &decltype(study.data)::value_type::first);
    return data == study.data.end() ? std::vector<std::string>{} : data->second.parts;
  });
  const Settings analysis = study.settings.table("analysis");
  if (!breadth.empty() && steps.empty()) {
    analysis.reject("breadth",
                    "one data set has nothing to be compared with. List at least two, "
                    "from narrow to wide.");
  }
  for (const auto& [narrow, wide] : steps) {
    if (std::ranges::find(steps, BreadthStep{wide, narrow}) != steps.end()) {
      analysis.reject("breadth", fmt::format("one of '{}' and '{}' is a union that comes before "
                                             "its part. List them from narrow to wide.",
                                             narrow, wide));
    }
  }
  return steps;
}

/// The layers of `data`, by variant and seed. The verdict needs only the deepest, but which those
/// are changes when a study grows.
auto stacks_of(const std::vector<Layer>& layers, const std::string& data) {
  std::map<std::pair<std::string, int64_t>, std::vector<const Layer*>> stacks;
  for (const Layer& layer : layers) {
    if (layer.place.data != data || layer.place.layer == 0) continue;
    stacks[{layer.place.variant, layer.place.seed}].push_back(&layer);
  }
  return stacks;
}

void plan_breadth(Study& study) {
  const std::vector<BreadthStep> steps = read_breadth_steps(study);
  if (steps.empty()) return;
  const std::vector<Layer> layers = layers_to_measure(study, "hfm", Measures::bits_of_layers);
  if (layers.empty()) study.notes.emplace_back("analysis.breadth is not used without \"hfm\".");
  const auto keys = read_keys<HfmKeys>(study.settings.table("hfm"));
  for (const BreadthStep& step : steps) {
    const auto wide_stacks = stacks_of(layers, step.wide);
    for (auto [run, both] : stacks_of(layers, step.narrow)) {
      const auto wide = wide_stacks.find(run);
      if (wide == wide_stacks.end()) continue;
      both.insert(both.end(), wide->second.begin(), wide->second.end());
      size_t rows = SIZE_MAX;
      for (const Layer* layer : both) rows = std::min(rows, layer->facts.rows);
      for (const Layer* layer : both) study.plan.add(breadth_task(*layer, rows, keys));
    }
  }
}

const Registered<Planner> breadth_planner([] {
  return Planner{Stage::rest, "breadth", plan_breadth, {}};
});

}  // namespace
}  // namespace abstrata

#include "tasks/analyses/bounds.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/stopwatch.h"
#include "network/sampling/chains.h"
#include "plan/selection.h"
#include "quantities/bounds.h"
#include "statistics/held_out.h"
#include "tasks/networks/train.h"

namespace abstrata {
namespace {

/// A fresh pass draws this many layers anew. Those further down add little variety and cost most.
constexpr size_t redrawn_layers = 2;

struct BoundsJob {
  const Layer& layer() const { return stack.back(); }
  const Layer& input() const { return stack[stack.size() - 2]; }
  size_t most_passes() const {
    if (stack.size() == 2) return 1;
    return layer().facts.columns > 100 ? 8 : 32;  // No affordable number closes a wide layer's gap.
  }

  std::vector<Layer> stack;  ///< From where fresh passes start, up to the layer.
};

/// With the same rounded weights that drew the stored states.
Matrix<float> log_odds_of(Chains& chains, FieldScale scale) {
  const Panels<int16_t>& fields = chains.hidden_fields();
  Matrix<float> log_odds(fields.rows(), fields.columns());
  const auto step = static_cast<float>(scale.step());
  for (size_t row = 0; row < fields.rows(); ++row) {
    for (size_t first = 0; first < fields.columns(); first += panel_width) {
      const int16_t* const line = fields.line(first / panel_width, row);
      std::transform(line, line + std::min(panel_width, fields.columns() - first),
                     &log_odds(row, first),
                     [step](int16_t field) { return step * static_cast<float>(field); });
    }
  }
  return log_odds;
}

Outputs measure_bounds(const BoundsJob& job, const TaskContext& context) {
  const Layer& layer = job.layer();
  const std::shared_ptr<const BitMatrix> start = job.stack.front().bits(context);
  const std::shared_ptr<const BitMatrix> input = job.input().bits(context);
  std::vector<RoundedRbm> machines;
  for (size_t i = 1; i < job.stack.size(); ++i) {
    machines.emplace_back(read_rbm(context, job.stack[i].needs.front()));
  }
  const auto log_odds = [&](size_t pass, size_t first, size_t count) {
    std::vector<RandomLanes> streams = chain_streams(count, context.key.with(pass).with(first));
    Chains chains(pass == 0 ? machines.back() : machines.front(), streams);
    copy_rows(pass == 0 ? *input : *start, first, count, chains.visible, 0);
    for (size_t i = 1; pass > 0 && i < machines.size(); ++i) {
      chains.draw_hidden();
      BitMatrix drawn = std::move(chains.hidden);
      chains = Chains(machines[i], streams);
      chains.visible = std::move(drawn);
    }
    return log_odds_of(chains, machines.back().scale());
  };
  const RowSplit split = held_out_split(layer);
  const EntropyBounds found =
      bound_entropy({log_odds, job.most_passes(), layer.facts.recording}, *layer.bits(context),
                    split.held_out, context.checkpoint);
  return {{bounds::lower(found.lower), bounds::upper(found.upper),
           bounds::passes(static_cast<double>(found.passes))},
          {bounds::lower_costs(found.lower_costs), bounds::upper_costs(found.upper_costs),
           bounds::estimates(std::vector{found.lower.value, found.lower.error, found.upper.value,
                                         found.upper.error})}};
}

double bounds_trial() {
  constexpr size_t rows = 10'000;
  constexpr size_t units = 64;
  BitMatrix states(rows, units);
  Random random(RandomKey{});
  for (uint64_t& word : states.words()) word = random.bits();
  const auto even = [](size_t, size_t, size_t count) { return Matrix<float>(count, units); };
  Checkpoint unsaved;
  const Stopwatch stopwatch;
  bound_entropy({even}, states, split_rows(rows, false, {}).held_out, unsaved);
  return stopwatch.seconds() / bounds_pass_seconds(rows, units);
}

Cost bounds_cost(const BoundsJob& job) {
  const SampleFacts& facts = job.layer().facts;
  const auto rows = static_cast<double>(facts.rows);
  double weights = 0;
  double units = 0;
  for (size_t i = 1; i < job.stack.size(); ++i) {
    weights += static_cast<double>(job.stack[i - 1].facts.columns * job.stack[i].facts.columns);
    units += static_cast<double>(job.stack[i - 1].facts.columns + job.stack[i].facts.columns);
  }
  const double pass = bounds_pass_seconds(facts.rows, facts.columns) + 6e-12 * rows * weights;
  const auto most = static_cast<double>(job.most_passes());
  const double usual = std::min(most, facts.columns > 200 || facts.columns < 30 ? 2. : 16.);
  return {.seconds = usual * pass,
          .bytes = 2e7 + 16 * weights + rows * (48 + units / 4),
          .trial_name = "bounds",
          .trial = bounds_trial,
          .extra_seconds = (most - usual) * pass};
}

Task bounds_task(const BoundsJob& job) {
  require_rows_to_hold_out(job.layer(), "bounds");
  Task task = task_on(job.layer(), "bounds", 1);
  std::set<TaskId> needs;
  for (const Layer& layer : job.stack) needs.insert(layer.needs.begin(), layer.needs.end());
  task.needs.assign(needs.begin(), needs.end());
  const size_t held_out = job.layer().facts.rows / 5;
  task.capacity = {bounds::kind.scalars(),
                   {bounds::lower_costs.room({held_out}), bounds::upper_costs.room({held_out}),
                    bounds::estimates.room({4})}};
  task.cost = bounds_cost(job);
  task.run = [job](const TaskContext& context) { return measure_bounds(job, context); };
  return task;
}

void plan_bounds(Study& study) {
  const std::vector<Layer> layers = layers_to_measure(study, "bounds", Measures::bits_of_layers);
  if (study.runs("bounds") && study.networks.empty()) {
    study.settings.table("analysis")
        .reject("run",
                "bounds measures trained networks, and the study has none. For an upper bound on "
                "the entropy of any bits, run \"models\".");
  }
  plan_bounds_of(study, layers);
}

const Registered<Planner> bounds_planner([] {
  return Planner{Stage::analyses, "bounds", plan_bounds, {}};
});

}  // namespace

void require_rows_to_hold_out(const Layer& layer, const std::string& analysis) {
  constexpr size_t fewest = 10;
  if (layer.facts.rows >= fewest) return;
  refuse("{} holds out a fifth of the rows and needs at least {}, but '{}' has {}. Give more rows.",
         analysis, fewest, layer.place.data, layer.facts.rows);
}

std::map<std::string, TaskId> plan_bounds_of(Study& study, const std::vector<Layer>& layers) {
  std::set<std::string> wanted;
  for (const Layer& layer : layers) wanted.insert(layer.group);
  std::map<std::string, TaskId> tasks;
  for (const Network& network : study.networks) {
    for (size_t index = 0; index < network.layers.size(); ++index) {
      if (!wanted.contains(network.layers[index].group)) continue;
      const size_t first = index - std::min(index, redrawn_layers);
      BoundsJob job{{input_of(study, network, first)}};
      for (size_t i = first; i <= index; ++i) job.stack.push_back(network.layers[i]);
      tasks[job.layer().group] = study.plan.add(bounds_task(job));
    }
  }
  return tasks;
}

EntropyBounds read_bounds(const TaskContext& context, TaskId task) {
  const std::vector<double> estimates = context.vector(task, bounds::estimates);
  return {.lower = {estimates[0], estimates[1]},
          .upper = {estimates[2], estimates[3]},
          .lower_costs = context.vector(task, bounds::lower_costs),
          .upper_costs = context.vector(task, bounds::upper_costs)};
}

}  // namespace abstrata

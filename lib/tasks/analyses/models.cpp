#include "tasks/analyses/models.h"

#include <algorithm>

#include "analysis/models/autoregressive.h"
#include "analysis/models/ladder.h"
#include "core/error.h"
#include "core/stopwatch.h"
#include "plan/selection.h"
#include "quantities/models.h"
#include "statistics/autocorrelation.h"
#include "tasks/analyses/bounds.h"
#include "tasks/analyses/hfm.h"
#include "tasks/analyses/ising.h"

namespace abstrata {
namespace {

/// The rows that every model of a layer is fitted to, and those that it is scored on.
struct ComparedRows {
  size_t fitted_count() const { return layer.facts.rows - (test ? 0 : scored_count()); }
  size_t scored_count() const { return test ? test->facts.rows : layer.facts.rows / 5; }

  std::pair<BitMatrix, BitMatrix> read(const TaskContext& context) const {
    const std::shared_ptr<const BitMatrix> states = layer.bits(context);
    if (test) return {*states, *test->bits(context)};
    const RowSplit split = held_out_split(layer);
    return {select_rows(*states, split.fitted), select_rows(*states, split.held_out)};
  }

  Task task(const std::string& kind, int version) const {
    Task task = task_on(layer, kind, version);
    if (test) {
      task.definition.with("test rows", test->digest);
      for (const TaskId need : test->needs) {
        if (std::ranges::count(task.needs, need) == 0) task.needs.push_back(need);
      }
    }
    return task;
  }

  Layer layer;
  std::optional<Layer> test;
};

ComparedRows rows_to_compare_on(const Study& study, const Layer& layer) {
  ComparedRows rows{layer};
  for (const auto& [name, data] : study.data) {
    if (data.train.group == layer.group) rows.test = data.test;
  }
  require_rows_to_hold_out(layer, "models");
  if (rows.test && (rows.test->facts.rows < 2 || !rows.test->facts.binary)) {
    refuse(
        "models needs at least 2 test rows of bits, which '{}' lacks. Give another `test` file, "
        "or none.",
        layer.place.data);
  }
  if (layer.facts.columns > most_autoregressive_units) {
    refuse(
        "models takes at most {} columns, and layer {} of '{}' has {}. Keep fewer, or choose "
        "other layers with models.layers.",
        most_autoregressive_units, layer.place.layer, layer.place.data, layer.facts.columns);
  }
  return rows;
}

double autoregressive_trial() {
  constexpr size_t rows = 600;
  constexpr size_t units = 64;
  BitMatrix states(rows, units);
  Random random(RandomKey{});
  // Enough structure that no fit stops early.
  for (uint64_t& word : states.words()) word = (random.bits() >> 32) * 0x100000001;
  Checkpoint unsaved;
  const Stopwatch stopwatch;
  score_autoregressive(states, states, false, {}, unsaved);
  return stopwatch.seconds() / autoregressive_seconds(rows, units);
}

Task autoregressive_task(const ComparedRows& rows) {
  const size_t units = rows.layer.facts.columns;
  Task task = rows.task("autoregressive", 2);
  task.capacity = {autoregressive::kind.scalars(),
                   {autoregressive::costs.room({rows.scored_count()})}};
  task.cost = {autoregressive_seconds(rows.fitted_count(), units),
               autoregressive_bytes(rows.fitted_count() + rows.scored_count(), units),
               "autoregressive", autoregressive_trial};
  task.run = [rows](const TaskContext& context) {
    const bool recording = rows.layer.facts.recording;
    const auto [fitted, scored] = rows.read(context);
    const AutoregressiveScores scores =
        score_autoregressive(fitted, scored, recording, context.key, context.checkpoint);
    return Outputs{{autoregressive::held_out(mean_of_rows(scores.costs, recording)),
                    autoregressive::penalty(scores.penalty)},
                   {autoregressive::costs(scores.costs)}};
  };
  return task;
}

/// The dear fits and the bounds are tasks of their own, which other analyses share.
struct LadderJob {
  /// Independent units, `middle` and the autoregressive model, in that order.
  Ladder compare(const TaskContext& context, const auto& middle) const {
    const auto [fitted, scored] = rows.read(context);
    return compare_rungs({independent_rung(fitted, scored),
                          middle(fitted, scored),
                          {.costs = context.vector(flexible, autoregressive::costs)}},
                         bounds ? std::optional(read_bounds(context, *bounds)) : std::nullopt,
                         rows.layer.facts.recording);
  }

  Task task(const Plan& plan) const {
    Task task = rows.task("models", 1);
    task.needs.push_back(flexible);
    task.definition.with("autoregressive model", plan.digest(flexible));
    if (bounds) {
      task.needs.push_back(*bounds);
      task.definition.with("entropy bounds", plan.digest(*bounds));
    }
    task.capacity.scalars = models::kind.scalars();
    task.cost = hfm_cost(rows.layer.facts, 5);
    return task;
  }

  ComparedRows rows;
  TaskId flexible = 0;
  std::optional<TaskId> bounds;
};

void add_distances(const models::Distances& names, const RungMeasures& found, Outputs& outputs,
                   Flag flag = Flag::none) {
  outputs.scalars.push_back(names.held_out(found.cross_entropy, flag));
  outputs.scalars.push_back(names.kl_lower(found.kl_lower, flag));
  if (found.kl_upper) outputs.scalars.push_back(names.kl_upper(*found.kl_upper, flag));
}

void add_shares(const models::Shares& names, const RungMeasures& found, Outputs& outputs,
                Flag flag = Flag::none) {
  if (found.share_lower) outputs.scalars.push_back(names.share_lower(*found.share_lower, flag));
  if (found.share_upper) outputs.scalars.push_back(names.share_upper(*found.share_upper, flag));
}

Task hfm_ladder_task(const Plan& plan, const LadderJob& job, const HfmKeys& keys) {
  Task task = job.task(plan);
  task.definition.with(definition_of(keys));
  task.run = [job, rule = keys.gauge](const TaskContext& context) {
    const Ladder ladder =
        job.compare(context, [&](const BitMatrix& fitted, const BitMatrix& scored) {
          return hfm_rung(fitted, scored, rule, context.checkpoint);
        });
    Outputs outputs{{models::entropy_upper(ladder.entropy_upper)}};
    add_distances(models::independent, ladder.rungs[0], outputs);
    add_distances(models::hfm, ladder.rungs[1], outputs);
    add_shares(models::hfm_shares, ladder.rungs[1], outputs);
    add_shares(models::autoregressive_shares, ladder.rungs[2], outputs);
    return outputs;
  };
  return task;
}

/// A task apart, so that leaving a fit out or adding it changes no other number.
Task ising_ladder_task(const Plan& plan, const LadderJob& job, TaskId fit_task,
                       const models::Distances& distances, const models::Shares& shares) {
  Task task = job.task(plan);
  task.group += "_" + distances.name;
  task.needs.push_back(fit_task);
  task.definition.with("fit", plan.digest(fit_task));
  task.run = [job, fit_task, &distances, &shares](const TaskContext& context) {
    const IsingFit fit = read_ising_fit(context, fit_task);
    const Ladder ladder =
        job.compare(context, [&](const BitMatrix& fitted, const BitMatrix& scored) {
          return ising_rung(fit.model, fit.check.log_z, fitted, scored);
        });
    const Flag flag = fit.check.converged() ? Flag::none : Flag::unconverged;
    Outputs outputs;
    add_distances(distances, ladder.rungs[1], outputs, flag);
    add_shares(shares, ladder.rungs[1], outputs, flag);
    return outputs;
  };
  return task;
}

void plan_models(Study& study) {
  const auto keys = read_keys<ModelsKeys>(study.settings.table("models"));
  const auto hfm_keys = read_keys<HfmKeys>(study.settings.table("hfm"));
  const std::vector<Layer> layers = layers_to_measure(study, "models", Measures::bits_and_nulls);
  const std::map<std::string, TaskId> bounds = plan_bounds_of(study, layers);
  Plan& plan = study.plan;
  for (const Layer& layer : layers) {
    LadderJob job{rows_to_compare_on(study, layer)};
    job.flexible = plan.add(autoregressive_task(job.rows));
    if (bounds.contains(layer.group)) job.bounds = bounds.at(layer.group);
    plan.add(hfm_ladder_task(plan, job, hfm_keys));
    if (layer.facts.columns > keys.ising_width) continue;
    const TaskId fit = plan_ising_fit(study, layer, job.rows.test.has_value());
    plan.add(ising_ladder_task(plan, job, fit, models::ising, models::ising_shares));
    if (!fits_k_pairwise(study)) continue;
    const TaskId with_count =
        plan_ising_fit(study, layer, job.rows.test.has_value(), IsingFeatures::pairs_and_count);
    plan.add(
        ising_ladder_task(plan, job, with_count, models::k_pairwise, models::k_pairwise_shares));
  }
}

const Registered<Planner> models_planner([] {
  return Planner{Stage::analyses,
                 "models",
                 plan_models,
                 {keys_of<ModelsKeys>()},
                 {"Compares four models of the bits in a file on held-out rows.",
                  "train.csv --test test.csv",
                  {"test"}}};
});

}  // namespace
}  // namespace abstrata

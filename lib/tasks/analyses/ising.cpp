#include <algorithm>
#include <cmath>

#include "analysis/ising/effort.h"
#include "analysis/ising/enumeration.h"
#include "analysis/ising/measures.h"
#include "core/stopwatch.h"
#include "plan/study.h"

namespace abstrata {
namespace {

struct IsingSettings {
  explicit IsingSettings(const Settings& table)
      : options{real_or_word(table, "prior", 1.0, "none", {1e-3, 1e6}),
                real_or_word(table, "budget", std::nullopt, "auto", {0, 1e9})},
        subsets(table.integer("subsets", 100, {2, 1'000'000})),
        held_out(table.flag("held_out", true)),
        definition(table.definition()) {}

  /// A number, or nothing for `word`.
  static std::optional<double> real_or_word(const Settings& table, const std::string& key,
                                            std::optional<double> fallback, const std::string& word,
                                            Bounds<double> bounds) {
    if (table.type(key) == Settings::Type::text || (!table.has(key) && !fallback)) {
      table.choice(key, word, {word});
      return std::nullopt;
    }
    return table.real(key, fallback, bounds);
  }

  IsingOptions options;
  size_t subsets;
  bool held_out;
  Definition definition;
};

/// What the task has finished so far, beyond its main fit.
struct IsingControls {
  size_t stages_done = 0;
  Estimate subset_kl;
  Estimate held_out;
  size_t held_out_converged = 0;
};

constexpr size_t ising_scalar_count = 18;

Scalar ising_scalar(const std::string& name, Estimate estimate, Flag flag) {
  return {"ising." + name, estimate.value, estimate.error > 0 ? estimate.error : NAN, flag};
}

std::vector<Scalar> ising_scalars(const IsingMeasures& measures) {
  const IsingCheck& check = measures.fit.check;
  const BeyondPairsComparison& beyond = measures.beyond_pairs;
  const Flag fit = check.converged() ? Flag::none : Flag::unconverged;
  const Flag kl =
      check.converged() && measures.information.undersampled() ? Flag::undersampled : fit;
  return {ising_scalar("entropy", measures.entropy, fit),
          ising_scalar("cross_entropy", measures.cross_entropy, fit),
          ising_scalar("kl", measures.kl, kl),
          ising_scalar("kl_floor", measures.kl_floor, kl),
          ising_scalar("excess", measures.excess, kl),
          ising_scalar("coupling_rms", {measures.coupling_rms}, fit),
          ising_scalar("moment_error", {check.moment_error}, fit),
          ising_scalar("moment_noise", {check.moment_noise}, fit),
          ising_scalar("moment_worst", {check.worst_moment}, fit),
          ising_scalar("log_z", check.log_z, fit),
          ising_scalar("log_z_reverse", check.log_z_reverse, fit),
          ising_scalar("triplet_rms", {beyond.triplet_rms}, Flag::none),
          ising_scalar("triplet_error", {beyond.error.triplets}, fit),
          ising_scalar("triplet_noise", {beyond.noise.triplets}, fit),
          ising_scalar("activity_error", {beyond.error.active}, fit),
          ising_scalar("activity_noise", {beyond.noise.active}, fit)};
}

std::map<std::string, Array> ising_arrays(const IsingMeasures& measures) {
  const IsingParameters bits = parameters_for_bits(measures.fit.model);
  const IsingParameters spins = parameters_for_spins(measures.fit.model);
  const BeyondPairsComparison& beyond = measures.beyond_pairs;
  return {{"fields_01", Array(bits.fields)},
          {"couplings_01", Array(bits.couplings)},
          {"fields_pm", Array(spins.fields)},
          {"couplings_pm", Array(spins.couplings)},
          {"triplet_units", Array(beyond.triplet_units)},
          {"triplets_data", Array(beyond.of_data.triplets)},
          {"triplets_model", Array(beyond.of_model.triplets)},
          {"active_data", Array(beyond.of_data.active)},
          {"active_model", Array(beyond.of_model.active)}};
}

Capacity ising_capacity(size_t units) {
  const ArrayShape fields{Element::float64, {units}};
  const ArrayShape couplings{Element::float64, {units, units}};
  const ArrayShape triplets{Element::float64, {ising_triplet_count(units)}};
  const ArrayShape active{Element::float64, {units + 1}};
  return {ising_scalar_count,
          {{"fields_01", fields},
           {"couplings_01", couplings},
           {"fields_pm", fields},
           {"couplings_pm", couplings},
           {"triplet_units", {Element::int64, {ising_triplet_count(units), 3}}},
           {"triplets_data", triplets},
           {"triplets_model", triplets},
           {"active_data", active},
           {"active_model", active}}};
}

Outputs run_ising(const Layer& layer, const IsingSettings& settings, const TaskContext& context) {
  const std::shared_ptr<const BitMatrix> states = layer.bits(context);
  const RowSplit split =
      split_rows(layer.facts.rows, layer.facts.recording, layer.digest.with("held out"));
  const bool scores_held_out = settings.held_out && !split.held_out.empty();
  IsingControls controls;
  const auto tracked = context.checkpoint.track("ising.controls", controls);
  if (controls.stages_done == 0) {
    controls.subset_kl = ising_subset_kl(*states, settings.options, settings.subsets,
                                         context.key.with("subsets"), context.checkpoint);
    controls.stages_done = 1;
  }
  if (controls.stages_done == 1 && scores_held_out) {
    const IsingHeldOut score = ising_held_out(*states, split, settings.options,
                                              context.key.with("held out"), context.checkpoint);
    controls = {2, controls.subset_kl, score.cross_entropy, score.converged ? 1U : 0U};
  }
  const IsingMeasures measures =
      measure_ising(*states, settings.options, context.key.with("fit"), context.checkpoint);
  Outputs outputs{ising_scalars(measures), ising_arrays(measures)};
  outputs.scalars.push_back(ising_scalar("subset_kl", controls.subset_kl, Flag::none));
  if (scores_held_out) {
    const Flag flag = controls.held_out_converged != 0 ? Flag::none : Flag::unconverged;
    outputs.scalars.push_back(ising_scalar("held_out", controls.held_out, flag));
  }
  return outputs;
}

/// How many first rounds a sampled fit is worth. Whether it needs more shows only once it runs, so
/// this is the mean over the layers of jobs/paper.toml, whose wider ones take more rounds.
double usual_ising_rounds(size_t units) {
  return std::min(1.3 + static_cast<double>(units) / 330, 2.8);
}

double ising_fit_seconds(size_t rows, size_t units, std::optional<double> budget) {
  const auto n = static_cast<double>(units);
  if (units <= most_exact_ising_units) {
    return 3e-4 + 1e-8 * static_cast<double>(rows) + 4e-9 * std::exp2(n) +
           2e-6 * std::exp2(2 * n / 3);
  }
  const IsingEffort effort{rows, units};
  return std::min(usual_ising_rounds(units) * effort.least_seconds(),
                  effort.check_seconds() + budget.value_or(INFINITY));
}

/// What a fit that uses its whole budget takes beyond the usual.
double ising_extra_seconds(size_t rows, size_t units, std::optional<double> budget) {
  if (units <= most_exact_ising_units) return 0;
  const double most = budget.value_or(IsingEffort{rows, units}.default_budget());
  return std::max(most - ising_fit_seconds(rows, units, budget), 0.0);
}

double ising_trial() {
  constexpr size_t units = 120;
  BitMatrix states(1024, units);
  Random random(RandomKey{});
  for (size_t row = 0; row < states.rows(); ++row) {
    for (size_t unit = 0; unit < units; ++unit) states.set(row, unit, random.bernoulli(0.3));
  }
  const IsingTarget target(moments_of(states), states.rows(), 1);
  const LearningPlan plan{.steps = 50, .chains = {32, 1, 8, 1}};
  Checkpoint unsaved;
  const Stopwatch stopwatch;
  learn_by_sampling(target, independent_model(target.means), plan, {}, unsaved);
  return stopwatch.seconds() / IsingEffort{states.rows(), units}.seconds(plan);
}

Cost ising_cost(const SampleFacts& facts, const IsingSettings& settings) {
  const std::optional<double> budget = settings.options.budget;
  const auto units = static_cast<double>(facts.columns);
  const auto draws = static_cast<double>(ising_draws(facts.rows));
  double seconds = ising_fit_seconds(facts.rows, facts.columns, budget) + 2e-7 * draws;
  if (settings.held_out) seconds += ising_fit_seconds(facts.rows / 5 * 4, facts.columns, budget);
  if (facts.columns > ising_subset_units) {
    seconds += static_cast<double>(settings.subsets) *
               ising_fit_seconds(facts.rows, ising_subset_units, budget);
  }
  return {.seconds = seconds,
          .bytes = 4e7 + 280 * units * units + draws * (120 + 2 * units),
          .trial_name = "ising",
          .trial = ising_trial,
          .extra_seconds =
              (settings.held_out ? 2 : 1) * ising_extra_seconds(facts.rows, facts.columns, budget)};
}

void plan_ising(Study& study) {
  const IsingSettings settings(study.settings.table("ising"));
  for (const Layer& layer : layers_to_measure(study, "ising", Measures::bits_of_layers)) {
    Task task = task_on(layer, "ising", 1);
    task.definition.with(settings.definition).with("recording", layer.facts.recording);
    task.capacity = ising_capacity(layer.facts.columns);
    task.cost = ising_cost(layer.facts, settings);
    task.run = [layer, settings](const TaskContext& context) {
      return run_ising(layer, settings, context);
    };
    study.plan.add(std::move(task));
  }
}

const Planner ising_planner(Stage::analysis, "ising", plan_ising);

}  // namespace
}  // namespace abstrata

#include "quantities/ising.h"
#include "analysis/ising/measures.h"
#include "plan/selection.h"
#include "tasks/analyses/ising_cost.h"

namespace abstrata {
namespace {

struct IsingKeys {
  static constexpr auto table = "ising";
  void declare(Keys& keys) {
    keys.add("prior", prior, "the deviation of a Gaussian prior on each coupling",
             {.bounds = {1e-3, 1e6}, .words = {"none"}});
    keys.add("budget", budget, "the most work for a sampled fit, in nominal seconds",
             {.bounds = {0, 1e9}, .words = {"auto"}});
    keys.add("subsets", subsets, "how many sets of 10 units to fit", {.bounds = {2, 1'000'000}});
    keys.add("held_out", held_out, "whether to make a second fit, to score held-out rows");
  }
  IsingOptions options() const { return {number_in(prior), number_in(budget)}; }

  NumberOrWord prior = 1.0;
  NumberOrWord budget = "auto";
  size_t subsets = 100;
  bool held_out = true;
};

/// What the task has finished so far, beyond its main fit.
struct IsingControls {
  size_t stages_done = 0;
  Estimate subset_kl;
  Estimate held_out;
  size_t held_out_converged = 0;
};

std::vector<Scalar> ising_scalars(const IsingMeasures& measures) {
  const IsingCheck& check = measures.fit.check;
  const BeyondPairsComparison& beyond = measures.beyond_pairs;
  const Flag fit = check.converged() ? Flag::none : Flag::unconverged;
  const Flag kl =
      check.converged() && measures.information.undersampled() ? Flag::undersampled : fit;
  return {ising::entropy(measures.entropy, fit),
          ising::cross_entropy(measures.cross_entropy, fit),
          ising::kl(measures.kl, kl),
          ising::kl_floor(measures.kl_floor, kl),
          ising::excess(measures.excess, kl),
          ising::coupling_rms(measures.coupling_rms, fit),
          ising::moment_error(check.moment_error, fit),
          ising::moment_noise(check.moment_noise, fit),
          ising::moment_worst(check.worst_moment, fit),
          ising::log_z(check.log_z, fit),
          ising::log_z_reverse(check.log_z_reverse, fit),
          ising::triplet_rms(beyond.triplet_rms),
          ising::triplet_error(beyond.error.triplets, fit),
          ising::triplet_noise(beyond.noise.triplets, fit),
          ising::activity_error(beyond.error.active, fit),
          ising::activity_noise(beyond.noise.active, fit)};
}

std::map<std::string, Array> ising_arrays(const IsingMeasures& measures) {
  const IsingParameters bits = parameters_for_bits(measures.fit.model);
  const IsingParameters spins = parameters_for_spins(measures.fit.model);
  const BeyondPairsComparison& beyond = measures.beyond_pairs;
  return {ising::fields_01(bits.fields),
          ising::couplings_01(bits.couplings),
          ising::fields_pm(spins.fields),
          ising::couplings_pm(spins.couplings),
          ising::triplet_units(beyond.triplet_units),
          ising::triplets_data(beyond.of_data.triplets),
          ising::triplets_model(beyond.of_model.triplets),
          ising::active_data(beyond.of_data.active),
          ising::active_model(beyond.of_model.active)};
}

Capacity ising_capacity(size_t units) {
  const size_t triplets = ising_triplet_count(units);
  return {ising::kind.scalars(),
          {ising::fields_01.room({units}), ising::couplings_01.room({units, units}),
           ising::fields_pm.room({units}), ising::couplings_pm.room({units, units}),
           ising::triplet_units.room({triplets, 3}), ising::triplets_data.room({triplets}),
           ising::triplets_model.room({triplets}), ising::active_data.room({units + 1}),
           ising::active_model.room({units + 1})}};
}

Outputs run_ising(const Layer& layer, const IsingKeys& keys, const TaskContext& context) {
  const std::shared_ptr<const BitMatrix> states = layer.bits(context);
  const RowSplit split =
      split_rows(layer.facts.rows, layer.facts.recording, layer.digest.with("held out"));
  const bool scores_held_out = keys.held_out && !split.held_out.empty();
  IsingControls controls;
  const auto tracked = context.checkpoint.track("ising.controls", controls);
  if (controls.stages_done == 0) {
    controls.subset_kl = ising_subset_kl(*states, keys.options(), keys.subsets,
                                         context.key.with("subsets"), context.checkpoint);
    controls.stages_done = 1;
  }
  if (controls.stages_done == 1 && scores_held_out) {
    const IsingHeldOut score = ising_held_out(*states, split, keys.options(),
                                              context.key.with("held out"), context.checkpoint);
    controls = {2, controls.subset_kl, score.cross_entropy, score.converged ? 1U : 0U};
  }
  const IsingMeasures measures =
      measure_ising(*states, keys.options(), context.key.with("fit"), context.checkpoint);
  Outputs outputs{ising_scalars(measures), ising_arrays(measures)};
  outputs.scalars.push_back(ising::subset_kl(controls.subset_kl));
  if (scores_held_out) {
    const Flag flag = controls.held_out_converged != 0 ? Flag::none : Flag::unconverged;
    outputs.scalars.push_back(ising::held_out(controls.held_out, flag));
  }
  return outputs;
}

void plan_ising(Study& study) {
  const auto keys = read_keys<IsingKeys>(study.settings.table("ising"));
  for (const Layer& layer : layers_to_measure(study, "ising", Measures::bits_of_layers)) {
    Task task = task_on(layer, "ising", 2);
    task.definition.with(definition_of(keys));
    task.capacity = ising_capacity(layer.facts.columns);
    task.cost = ising_cost(layer.facts, number_in(keys.budget), keys.subsets, keys.held_out);
    task.run = [layer, keys](const TaskContext& context) {
      return run_ising(layer, keys, context);
    };
    study.plan.add(std::move(task));
  }
}

const Registered<Planner> ising_planner([] {
  return Planner{Stage::analyses,
                 "ising",
                 plan_ising,
                 {keys_of<IsingKeys>()},
                 {"Fits a pairwise Ising model to the bits in a file.",
                  "counts.csv --drop correct --threshold 0 -o counts.h5"}};
});

}  // namespace
}  // namespace abstrata

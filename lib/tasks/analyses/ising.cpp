#include "tasks/analyses/ising.h"

#include <algorithm>

#include "analysis/ising/measures/coupling_errors.h"
#include "analysis/ising/measures/heat.h"
#include "analysis/ising/measures/measures.h"
#include "analysis/ising/measures/subsets.h"
#include "plan/selection.h"
#include "quantities/ising.h"
#include "tasks/analyses/ising_cost.h"

namespace abstrata {
namespace {

struct IsingKeys {
  static constexpr auto table = "ising";
  void declare(Keys& keys) {
    fit.declare(keys);
    keys.add("subsets", subsets, "how many sets of 10 units to fit", {.bounds = {2, 1'000'000}});
    keys.add("held_out", held_out, "whether to make a second fit, to score held-out rows");
    keys.add("k_pairwise", k_pairwise, "whether to fit the K-pairwise model too",
             {.effect = Effect::coverage});
    keys.add("sizes", sizes, "also fit random sets of this many units",
             {.bounds = {2, 1'000'000}, .effect = Effect::coverage});
    keys.add("sets", sets, "how many sets of each of those sizes", {.bounds = {2, 10'000}});
  }

  IsingFitKeys fit;
  size_t subsets = 100;
  bool held_out = true;
  bool k_pairwise = false;
  std::vector<size_t> sizes;
  size_t sets = 10;
};

/// A task that measures a model of a layer, from fits that other tasks have made.
struct IsingJob {
  Layer layer;
  IsingKeys keys;
  TaskId fit = 0;
  std::optional<TaskId> held_out_fit;
};

Flag flag_of_fit(bool converged) { return converged ? Flag::none : Flag::unconverged; }

/// What is stored of either model.
Outputs model_outputs(const ModelMeasures& names, const IsingJob& job, const IsingFit& fit,
                      const IsingMeasures& measures, const HeatCurve& curve,
                      const TaskContext& context) {
  const IsingCheck& check = fit.check;
  const BeyondPairsComparison& beyond = measures.beyond_pairs;
  const Flag fitted = flag_of_fit(check.converged());
  const Flag cooled = flag_of_fit(curve.confirms(check));
  std::vector<double> heat;
  std::vector<double> heat_errors;
  for (const Estimate& point : curve.heat) {
    heat.push_back(point.value);
    heat_errors.push_back(point.error);
  }
  Outputs outputs{
      {names.entropy(measures.entropy, fitted), names.cross_entropy(measures.cross_entropy, fitted),
       names.moment_error(check.moment_error, fitted),
       names.moment_noise(check.moment_noise, fitted),
       names.moment_worst(check.worst_moment, fitted),
       names.collective_error(check.collective_error, fitted), names.log_z(check.log_z, fitted),
       names.log_z_reverse(check.log_z_reverse, fitted),
       names.triplet_error(beyond.error.triplets, fitted),
       names.triplet_noise(beyond.noise.triplets, fitted),
       names.activity_error(beyond.error.active, fitted),
       names.activity_noise(beyond.noise.active, fitted),
       names.heat_peak(curve.heat[curve.peak()], cooled),
       names.peak_temperature(heat_temperature(curve.peak()), cooled)},
      {names.triplet_units(beyond.triplet_units), names.triplets_data(beyond.of_data.triplets),
       names.triplets_model(beyond.of_model.triplets), names.active_data(beyond.of_data.active),
       names.active_model(beyond.of_model.active), names.temperatures(all_heat_temperatures()),
       names.heat(heat), names.heat_errors(heat_errors)}};
  if (job.held_out_fit) {
    const IsingFit other = read_ising_fit(context, *job.held_out_fit);
    const BitMatrix rows =
        select_rows(*job.layer.bits(context), held_out_split(job.layer).held_out);
    outputs.scalars.push_back(
        names.held_out(cross_entropy(other, rows), flag_of_fit(other.check.converged())));
  }
  return outputs;
}

Outputs run_k_pairwise(const IsingJob& job, const TaskContext& context) {
  const IsingFit fit = read_ising_fit(context, job.fit);
  const HeatCurve curve = measure_heat(fit.model, context.key.with("heat"), context.checkpoint);
  const IsingMeasures measures =
      measure_ising(*job.layer.bits(context), fit, job.layer.facts.recording, job.layer.digest);
  return model_outputs(k_pairwise::model, job, fit, measures, curve, context);
}

Outputs run_ising(const IsingJob& job, const TaskContext& context) {
  Checkpoint& checkpoint = context.checkpoint;
  const std::shared_ptr<const BitMatrix> states = job.layer.bits(context);
  const bool recording = job.layer.facts.recording;
  const IsingOptions options = job.keys.fit.options(IsingFeatures::pairs);
  const IsingFit fit = read_ising_fit(context, job.fit);
  Estimate subset_kl;
  Matrix<double> errors;
  const auto tracked = checkpoint.track("ising.controls", subset_kl, errors);
  if (std::isnan(subset_kl.value)) {
    subset_kl = ising_subset_kl(*states, options, job.keys.subsets, context.key.with("subsets"),
                                checkpoint);
  }
  if (errors.rows == 0) {
    errors = coupling_errors(fit.model, *states, options.prior, recording,
                             context.key.with("errors"), checkpoint);
  }
  const HeatCurve curve = measure_heat(fit.model, context.key.with("heat"), checkpoint);
  // With the layer's key, both models are judged on the same triplets.
  const IsingMeasures measures = measure_ising(*states, fit, recording, job.layer.digest);

  const IsingParameters bits = parameters_for_bits(fit.model);
  const IsingParameters spins = parameters_for_spins(fit.model);
  const CouplingSummary couplings = summarise_couplings(spins.couplings, errors);
  const Flag fitted = flag_of_fit(fit.check.converged());
  const auto counted = [&](bool biased) {
    return fitted == Flag::none && biased ? Flag::undersampled : fitted;
  };
  const Flag kl = counted(measures.kl_is_biased);
  const Flag excess = counted(measures.excess_is_biased);
  Outputs outputs = model_outputs(ising::model, job, fit, measures, curve, context);
  outputs.scalars.insert(
      outputs.scalars.end(),
      {ising::kl(measures.kl, kl), ising::kl_floor(measures.kl_floor, excess),
       ising::excess(measures.excess, excess), ising::kl_shared(measures.kl_shared, kl),
       ising::coupling_rms(couplings.rms, fitted), ising::coupled(couplings.coupled, fitted),
       ising::triplet_rms(measures.beyond_pairs.triplet_rms), ising::subset_kl(subset_kl)});
  outputs.arrays.insert({ising::fields_01(bits.fields), ising::couplings_01(bits.couplings),
                         ising::fields_pm(spins.fields), ising::couplings_pm(spins.couplings),
                         ising::coupling_errors_pm(errors)});
  return outputs;
}

/// Plans the fits of one model, and returns the task that measures them.
Task model_task(Study& study, const Layer& layer, const IsingKeys& keys, IsingFeatures features) {
  const bool pairwise = features == IsingFeatures::pairs;
  const ModelMeasures& names = pairwise ? ising::model : k_pairwise::model;
  const size_t units = layer.facts.columns;
  const size_t triplets = ising_triplet_count(units);
  IsingJob job{layer, keys, plan_ising_fit(study, layer, true, features)};
  Task task = task_on(layer, names.kind.name, 2 + ising_fit_version);
  task.definition.with(definition_of(keys.fit)).with("ising.held_out", keys.held_out);
  task.needs.push_back(job.fit);
  if (keys.held_out && layer.facts.rows >= 5) {
    job.held_out_fit = task.needs.emplace_back(plan_ising_fit(study, layer, false, features));
  }
  task.capacity = {
      names.kind.scalars(),
      {names.triplet_units.room({triplets, 3}), names.triplets_data.room({triplets}),
       names.triplets_model.room({triplets}), names.active_data.room({units + 1}),
       names.active_model.room({units + 1}), names.temperatures.room({heat_temperatures}),
       names.heat.room({heat_temperatures}), names.heat_errors.room({heat_temperatures})}};
  task.cost = ising_measures_cost(layer.facts, features, keys.subsets);
  task.run = [job, run = pairwise ? run_ising : run_k_pairwise](const TaskContext& context) {
    return run(job, context);
  };
  if (pairwise) {
    task.definition.with("ising.subsets", keys.subsets);
    task.capacity.arrays.insert(
        {ising::fields_01.room({units}), ising::couplings_01.room({units, units}),
         ising::fields_pm.room({units}), ising::couplings_pm.room({units, units}),
         ising::coupling_errors_pm.room({units, units})});
  }
  return task;
}

void plan_ising(Study& study) {
  const Settings settings = study.settings.table("ising");
  const auto keys = read_keys<IsingKeys>(settings);
  size_t widest = 0;
  for (const Layer& layer : layers_to_measure(study, "ising", Measures::bits_of_layers)) {
    study.plan.add(model_task(study, layer, keys, IsingFeatures::pairs));
    if (keys.k_pairwise)
      study.plan.add(model_task(study, layer, keys, IsingFeatures::pairs_and_count));
    for (const size_t size : keys.sizes) {
      if (size <= layer.facts.columns)
        study.plan.add(ising_size_task(layer, keys.fit, size, keys.sets));
    }
    widest = std::max(widest, layer.facts.columns);
  }
  if (widest > 0 && !keys.sizes.empty() && std::ranges::max(keys.sizes) > widest) {
    settings.reject("sizes",
                    fmt::format("nothing measured has over {} units. List smaller sizes.", widest));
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

bool fits_k_pairwise(const Study& study) {
  return read_keys<IsingKeys>(study.settings.table("ising")).k_pairwise;
}

}  // namespace abstrata

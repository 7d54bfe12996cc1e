#include "tasks/analyses/hfm.h"

#include <cmath>

#include "analysis/hfm/hfm.h"
#include "core/stopwatch.h"

namespace abstrata {
namespace {

constexpr size_t hfm_scalar_count = 17;

Flag unidentified_unless(bool identified) { return identified ? Flag::none : Flag::unidentified; }

/// The quantities that the sample shares with its shuffled twin.
void add_hfm_fit(Outputs& outputs, const HfmMeasure& measure, const std::string& suffix,
                 Flag kl_flag) {
  const HfmFit& plain = measure.fits[0];
  const HfmFit& best = best_fit(measure.fits);
  const Flag g_flag = unidentified_unless(plain.g_identified);
  outputs.scalars.insert(outputs.scalars.end(),
                         {{"hfm.kl" + suffix, measure.kl(plain), NAN, kl_flag},
                          {"hfm.g" + suffix, plain.model.g, NAN, g_flag},
                          {"hfm.delta_g" + suffix, plain.delta_g(), NAN, g_flag},
                          {"hfm.k" + suffix, static_cast<double>(best.model.k), NAN,
                           unidentified_unless(best.k_identified)}});
}

void add_hfm_arrays(Outputs& outputs, const HfmMeasure& measure) {
  std::vector<double> kl_by_k;
  for (const HfmFit& fit : measure.fits) kl_by_k.push_back(measure.kl(fit));
  const Gauge& gauge = measure.gauge;
  outputs.arrays = {
      {"order", Array(std::vector<int64_t>(gauge.order.rbegin(), gauge.order.rend()))},
      {"absent", Array(gauge.absent)},
      {"level_counts", Array(std::vector<int64_t>(measure.levels.begin(), measure.levels.end()))},
      {"level_probabilities", Array(level_probabilities(measure.fits[0].model))},
      {"kl_by_k", Array(kl_by_k)}};
}

Outputs hfm_outputs(const HfmAnalysis& analysis) {
  const HfmMeasure& sample = analysis.sample;
  const HfmFit& best = best_fit(sample.fits);
  const Flag kl_flag = sample.information.undersampled() ? Flag::undersampled : Flag::none;
  Outputs outputs;
  add_hfm_fit(outputs, sample, "", kl_flag);
  outputs.scalars.insert(outputs.scalars.end(),
                         {{"hfm.g_at_k", best.model.g, NAN,
                           unidentified_unless(best.g_identified && best.k_identified)},
                          {"hfm.kl_at_k", sample.kl(best), NAN, kl_flag},
                          {"hfm.k_stored", static_cast<double>(analysis.stored.model.k), NAN,
                           unidentified_unless(analysis.stored.k_identified)},
                          {"hfm.g_error", sample.fits[0].g_error, NAN,
                           unidentified_unless(sample.fits[0].g_identified)},
                          {"hfm.mean_level", mean_level(sample.levels)}});
  add_hfm_fit(outputs, analysis.shuffled, "_shuffled", kl_flag);
  outputs.scalars.push_back({"hfm.unseen_shuffled", analysis.shuffled.information.unseen});
  outputs.scalars.push_back({"independent.kl", analysis.independent_kl, NAN, kl_flag});
  if (analysis.held_out) {
    outputs.scalars.push_back({"hfm.held_out", analysis.held_out->hfm});
    outputs.scalars.push_back({"independent.held_out", analysis.held_out->independent});
  }
  add_hfm_arrays(outputs, sample);
  return outputs;
}

double hfm_seconds(size_t rows, size_t units, double fits) {
  const auto width = static_cast<double>(units);
  const double exact = units <= exact_gauge_limit(false) ? 3e-9 * std::pow(3., width) : 0;
  return fits * (exact + static_cast<double>(rows) * (18e-9 + 0.22e-9 * width));
}

double hfm_trial() {
  constexpr size_t rows = 20000;
  constexpr size_t units = 128;
  BitMatrix states(rows, units);
  Random random(RandomKey{});
  for (uint64_t& word : states.words()) {
    word = random.bits();
    word &= random.bits();
  }
  Checkpoint unsaved;
  const Stopwatch stopwatch;
  analyse_hfm(states, GaugeRule::search, split_rows(rows, false, {}), {}, unsaved);
  return stopwatch.seconds() / hfm_seconds(rows, units, 3);
}

Task hfm_task(const Layer& layer, const HfmSettings& settings) {
  const size_t units = layer.facts.columns;
  Task task = task_on(layer, "hfm", 1);
  task.definition.with(settings.definition).with("recording", layer.facts.recording);
  task.capacity = {hfm_scalar_count,
                   {{"order", {Element::int64, {units}}},
                    {"absent", {Element::uint8, {units}}},
                    {"level_counts", {Element::int64, {units + 1}}},
                    {"level_probabilities", {Element::float64, {units + 1}}},
                    {"kl_by_k", {Element::float64, {units}}}}};
  task.cost = hfm_cost(layer.facts, 3);
  task.run = [layer, rule = settings.gauge](const TaskContext& context) {
    const RowSplit split =
        split_rows(layer.facts.rows, layer.facts.recording, layer.digest.with("held out"));
    return hfm_outputs(analyse_hfm(*layer.bits(context), rule, split, context.key.with("shuffle"),
                                   context.checkpoint));
  };
  return task;
}

void plan_hfm(Study& study) {
  const HfmSettings settings(study);
  for (const Layer& layer : layers_to_measure(study, "hfm", Measures::bits_of_layers)) {
    study.plan.add(hfm_task(layer, settings));
  }
}

const Planner hfm_planner(Stage::analysis, "hfm", plan_hfm);

}  // namespace

HfmSettings::HfmSettings(const Study& study) {
  const Settings table = study.settings.table("hfm");
  const std::string rule = table.choice("gauge", "search", {"search", "mode", "none"});
  gauge = rule == "search" ? GaugeRule::search : rule == "mode" ? GaugeRule::mode : GaugeRule::none;
  definition = table.definition();
}

Cost hfm_cost(const SampleFacts& facts, double fits) {
  const auto words = static_cast<double>(words_for(facts.columns));
  return {.seconds = hfm_seconds(facts.rows, facts.columns, fits),
          .bytes = 5e6 + static_cast<double>(facts.rows) * (150 + 40 * words),
          .trial_name = "hfm",
          .trial = hfm_trial};
}

}  // namespace abstrata

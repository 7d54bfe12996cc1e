#include "tasks/analyses/hfm.h"

#include <bit>
#include <cmath>

#include "analysis/hfm/hfm.h"
#include "core/stopwatch.h"
#include "plan/selection.h"
#include "quantities/hfm.h"

namespace abstrata {
namespace {

Flag unidentified_unless(bool identified) { return identified ? Flag::none : Flag::unidentified; }

std::map<std::string, Array> hfm_arrays(const HfmAnalysis& analysis) {
  const HfmMeasure& measure = analysis.sample;
  std::vector<double> kl_by_k;
  for (const HfmFit& fit : measure.fits) kl_by_k.push_back(measure.kl(fit));
  const Gauge& gauge = measure.gauge;
  return {hfm::order(std::vector<int64_t>(gauge.order.rbegin(), gauge.order.rend())),
          hfm::absent(gauge.absent),
          hfm::level_counts(std::vector<int64_t>(measure.levels.begin(), measure.levels.end())),
          hfm::level_probabilities(level_probabilities(measure.fits[0].model)),
          hfm::kl_by_k(kl_by_k),
          hfm::degeneracy(analysis.degeneracy),
          hfm::expected_degeneracy(analysis.expected_degeneracy)};
}

Outputs hfm_outputs(const HfmAnalysis& analysis) {
  const HfmMeasure& sample = analysis.sample;
  const HfmMeasure& shuffled = analysis.shuffled;
  const HfmFit& plain = sample.fits[0];
  const HfmFit& null = shuffled.fits[0];
  const HfmFit& best = best_fit(sample.fits);
  const auto kl_as = [](const Quantity& kl, CountedKl found) {
    return kl(found.value, found.biased ? Flag::undersampled : Flag::none);
  };
  const auto g_flag = [](const HfmFit& fit) { return unidentified_unless(fit.g_identified); };
  const auto k_as = [](const Quantity& k, const HfmFit& fit) {
    return k(fit.model.k, unidentified_unless(fit.k_identified));
  };
  Outputs outputs{
      {kl_as(hfm::kl, analysis.kl), hfm::g(plain.model.g, g_flag(plain)),
       hfm::delta_g(plain.delta_g(), g_flag(plain)), k_as(hfm::k, best),
       hfm::g_at_k(best.model.g, unidentified_unless(best.g_identified && best.k_identified)),
       kl_as(hfm::kl_at_k, analysis.kl_at_k), k_as(hfm::k_stored, analysis.stored),
       hfm::g_error(plain.g_error, g_flag(plain)), hfm::mean_level(mean_level(sample.levels)),
       hfm::kl_shuffled(analysis.shuffled_kl), hfm::g_shuffled(null.model.g, g_flag(null)),
       hfm::delta_g_shuffled(null.delta_g(), g_flag(null)),
       k_as(hfm::k_shuffled, best_fit(shuffled.fits)),
       hfm::unseen_shuffled(shuffled.information.unseen),
       kl_as(hfm::independent_kl, analysis.independent_kl),
       hfm::lowest_positions(static_cast<double>(analysis.lowest.positions)),
       hfm::lowest_kl(analysis.lowest.kl), hfm::lowest_uniform_kl(analysis.lowest.uniform_kl)},
      hfm_arrays(analysis)};
  if (analysis.held_out) {
    outputs.scalars.push_back(hfm::held_out(analysis.held_out->hfm));
    outputs.scalars.push_back(hfm::independent_held_out(analysis.held_out->independent));
  }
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

Task hfm_task(const Layer& layer, const HfmKeys& keys) {
  const size_t units = layer.facts.columns;
  const size_t octaves = std::bit_width(layer.facts.rows);
  Task task = task_on(layer, "hfm", 2);
  task.definition.with(definition_of(keys));
  task.capacity = {
      hfm::kind.scalars(),
      {hfm::order.room({units}), hfm::absent.room({units}), hfm::level_counts.room({units + 1}),
       hfm::level_probabilities.room({units + 1}), hfm::kl_by_k.room({units}),
       hfm::degeneracy.room({octaves}), hfm::expected_degeneracy.room({octaves})}};
  task.cost = hfm_cost(layer.facts, 3);
  task.run = [layer, rule = keys.gauge](const TaskContext& context) {
    const RowSplit split = held_out_split(layer);
    return hfm_outputs(analyse_hfm(*layer.bits(context), rule, split, context.key.with("shuffle"),
                                   context.checkpoint));
  };
  return task;
}

void plan_hfm(Study& study) {
  const auto keys = read_keys<HfmKeys>(study.settings.table("hfm"));
  for (const Layer& layer : layers_to_measure(study, "hfm", Measures::bits_of_layers)) {
    study.plan.add(hfm_task(layer, keys));
  }
}

const Registered<Planner> hfm_planner([] {
  return Planner{Stage::analyses,
                 "hfm",
                 plan_hfm,
                 {keys_of<HfmKeys>()},
                 {"Fits the Hierarchical Feature Model to the bits in a file.", "votes.csv"}};
});

}  // namespace

Cost hfm_cost(const SampleFacts& facts, double fits) {
  const auto words = static_cast<double>(words_for(facts.columns));
  return {.seconds = hfm_seconds(facts.rows, facts.columns, fits),
          .bytes = 5e6 + static_cast<double>(facts.rows) * (100 + 20 * words),
          .trial_name = "hfm",
          .trial = hfm_trial};
}

}  // namespace abstrata

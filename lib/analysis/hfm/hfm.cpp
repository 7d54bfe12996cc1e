#include "analysis/hfm/hfm.h"

#include <algorithm>
#include <cmath>

#include "analysis/models/independent.h"
#include "statistics/estimate.h"

namespace abstrata {
namespace {

/// The sum of the units' own entropies.
double independent_entropy(const IndexedStates& states) {
  const auto rows = static_cast<double>(states.rows.rows());
  double bits = 0;
  for (const size_t ones : states.ones) {
    for (const double count : {static_cast<double>(ones), rows - static_cast<double>(ones)}) {
      bits += count == 0 ? 0 : count / rows * std::log2(rows / count);
    }
  }
  return bits;
}

/// `of_rows` are the costs of all rows under the model.
CountedKl judged_kl(double cross_entropy, const IndexedStates& states,
                    const Information& information, const std::vector<double>& of_rows) {
  std::vector<double> costs(states.distinct.first_rows.size());
  std::ranges::transform(states.distinct.first_rows, costs.begin(),
                         [&](size_t row) { return of_rows[row]; });
  // Rounding can take a perfect fit just below 0.
  return {std::max(0., cross_entropy - information.entropy),
          information.biased_beyond(counted_kl_error(states.distinct.counts, costs))};
}

HeldOutScores score_held_out(const BitMatrix& states, GaugeRule rule, const RowSplit& split,
                             Checkpoint& checkpoint) {
  const auto fitted = IndexedStates::from_rows(select_rows(states, split.fitted));
  const BitMatrix scored = select_rows(states, split.held_out);
  const HfmMeasure measure = measure_hfm(fitted, rule, checkpoint);
  return {.hfm = mean_with_error(hfm_costs(measure.fits[0].model, measure.gauge, scored)).value,
          .independent = mean_with_error(independent_costs(fitted.rows, scored)).value};
}

}  // namespace

double HfmMeasure::kl(const HfmFit& fit) const {
  return std::max(0., fit.cross_entropy - information.entropy);
}

HfmMeasure measure_hfm(const IndexedStates& states, GaugeRule rule, Checkpoint& checkpoint) {
  checkpoint.reach();
  HfmMeasure measure{.information = measure_information(states.distinct.counts),
                     .gauge = choose_gauge(states, rule, checkpoint)};
  measure.levels = count_levels(states.columns, measure.gauge);
  measure.fits = fit_each_k(measure.levels);
  return measure;
}

CountedKl counted_kl(const IndexedStates& states, const HfmMeasure& measure, const HfmFit& fit) {
  return judged_kl(fit.cross_entropy, states, measure.information,
                   hfm_costs(fit.model, measure.gauge, states.rows));
}

HfmAnalysis analyse_hfm(const BitMatrix& states, GaugeRule rule, const RowSplit& split,
                        RandomKey key, Checkpoint& checkpoint) {
  auto indexed = IndexedStates::from_rows(states);
  HfmAnalysis analysis;
  const auto tracked = checkpoint.track("hfm", analysis.sample, analysis.shuffled);
  if (analysis.sample.fits.empty()) analysis.sample = measure_hfm(indexed, rule, checkpoint);
  const Gauge stored = stored_gauge(indexed.rows.columns());
  analysis.stored = best_fit(fit_each_k(count_levels(indexed.columns, stored)));
  const HfmMeasure& sample = analysis.sample;
  const double of_units = independent_entropy(indexed);
  analysis.kl = counted_kl(indexed, sample, sample.fits[0]);
  analysis.kl_at_k = counted_kl(indexed, sample, best_fit(sample.fits));
  analysis.independent_kl =
      judged_kl(of_units, indexed, sample.information, independent_costs(states, states));
  analysis.lowest = test_lowest_positions(states, sample.gauge, sample.fits[0].model);
  analysis.degeneracy = degeneracy(indexed.distinct.counts, states.rows());
  analysis.expected_degeneracy = expected_degeneracy(sample.fits[0].model, states.rows());
  if (analysis.shuffled.fits.empty()) {
    analysis.shuffled = measure_hfm(shuffle_columns(std::move(indexed), key), rule, checkpoint);
  }
  analysis.shuffled_kl = std::max(0., analysis.shuffled.fits[0].cross_entropy - of_units);
  indexed = {};  // The held-out fit makes copies of its own.
  if (!split.held_out.empty()) analysis.held_out = score_held_out(states, rule, split, checkpoint);
  return analysis;
}

}  // namespace abstrata

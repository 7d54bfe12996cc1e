#include "analysis/models/ladder.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/hfm/hfm.h"
#include "analysis/ising/fit.h"
#include "analysis/models/independent.h"
#include "statistics/autocorrelation.h"

namespace abstrata {
namespace {

/// Takes means of the held-out rows' costs. Models find the same rows hard, so a difference row by
/// row has a far smaller error than either mean.
struct PairedRows {
  Estimate mean(const Rung& rung) const {
    const Estimate cost = mean_of_rows(rung.costs, recording);
    return {cost.value, std::hypot(cost.error, rung.shared_error)};
  }

  Estimate difference(const Rung& left, const Rung& right) const {
    return &left == &right ? Estimate{0, 0} : mean(minus(left, right));
  }

  static Rung minus(const Rung& left, const Rung& right, double factor = 1) {
    Rung result{.costs = left.costs,
                .shared_error = std::hypot(left.shared_error, factor * right.shared_error)};
    for (size_t row = 0; row < left.costs.size(); ++row) {
      result.costs[row] -= factor * right.costs[row];
    }
    return result;
  }

  bool recording;
};

/// How much a rung's held-out cost exceeds that of its family's best model, for want of rows. With
/// many rows that is 1 / 2N nats a parameter. With few it is more, but never more than the lead of
/// the fitted rows over the held-out ones.
double overfit_of(const Rung& rung, const Rung& flexible, const PairedRows& paired) {
  if (rung.fitted_costs.empty()) return 0;
  const std::vector<double> differences = PairedRows::minus(rung, flexible).costs;
  const double widening =
      mean_of_rows(differences, paired.recording).error / mean_with_error(differences).error;
  const double rows = static_cast<double>(rung.fitted_costs.size()) /
                      (std::isfinite(widening) ? widening * widening : 1);
  const Estimate fitted = mean_of_rows(rung.fitted_costs, paired.recording);
  const Estimate held_out = mean_of_rows(rung.costs, paired.recording);
  return std::max(static_cast<double>(rung.parameters) / (2 * rows * std::numbers::ln2),
                  held_out.value - fitted.value - 2 * std::hypot(held_out.error, fitted.error));
}

Rung even_mixture(const std::vector<double>& first, const std::vector<double>& second) {
  Rung mixture{.costs = first};
  for (size_t row = 0; row < first.size(); ++row) {
    const double apart = std::abs(first[row] - second[row]);  // NaN where either is.
    mixture.costs[row] = std::min(first[row], second[row]) + 1 - std::log2(1 + std::exp2(-apart));
  }
  return mixture;
}

/// The model of least cost. One whose log Z is only estimated may be far off, and does not count.
const Rung& best_of(const std::vector<Rung>& rungs, const std::vector<Rung>& mixtures,
                    const PairedRows& paired) {
  const Rung* best = &rungs.back();
  double least = 0;
  for (const std::vector<Rung>* list : {&rungs, &mixtures}) {
    for (const Rung& rung : *list) {
      const double lead = paired.difference(rung, rungs.back()).value;
      if (rung.shared_error == 0 && lead < least) {
        least = lead;
        best = &rung;
      }
    }
  }
  return *best;
}

/// 1 - `kl` / `whole`: the divergences from `truth` of `rung` and of `independent`.
std::optional<Estimate> captured_share(const Rung& rung, const Rung& independent, const Rung& truth,
                                       Estimate kl, Estimate whole, const PairedRows& paired) {
  constexpr size_t fewest_rows = 20;  // With fewer, an error may be far too small by chance.
  if (rung.costs.size() < fewest_rows || !(whole.value > 3 * whole.error + 1e-6)) {
    return std::nullopt;
  }
  const double missed = kl.value / whole.value;
  if (&rung == &truth) return Estimate{1, 0};
  const Rung residuals = PairedRows::minus(PairedRows::minus(rung, truth),
                                           PairedRows::minus(independent, truth), missed);
  return Estimate{std::max(1 - missed, 0.), paired.mean(residuals).error / whole.value};
}

Estimate not_below_zero(Estimate estimate, double less = 0) {
  return {std::max(estimate.value - less, 0.), estimate.error};
}

}  // namespace

Rung independent_rung(const BitMatrix& fitted, const BitMatrix& scored) {
  return {independent_costs(fitted, scored), independent_costs(fitted, fitted), fitted.columns()};
}

Rung hfm_rung(const BitMatrix& fitted, const BitMatrix& scored, GaugeRule rule,
              Checkpoint& checkpoint) {
  const HfmMeasure measure = measure_hfm(IndexedStates::from_rows(fitted), rule, checkpoint);
  return {hfm_costs(measure.fits[0].model, measure.gauge, scored),
          hfm_costs(measure.fits[0].model, measure.gauge, fitted), 1};
}

Rung ising_rung(const IsingModel& model, Estimate log_z, const BitMatrix& fitted,
                const BitMatrix& scored) {
  const size_t varying = columns_that_vary(fitted).size();
  return {ising_costs(model, log_z.value, scored), ising_costs(model, log_z.value, fitted),
          model.units() + varying * (varying - 1) / 2 + model.terms.counts.size(),
          in_bits(log_z).error};
}

Ladder compare_rungs(const std::vector<Rung>& rungs, const std::optional<EntropyBounds>& bounds,
                     bool recording) {
  const PairedRows paired{recording};
  std::vector<Rung> mixtures;
  if (bounds) {
    mixtures = {{.costs = bounds->upper_costs},
                even_mixture(bounds->upper_costs, rungs.back().costs)};
  }
  const Rung& best = best_of(rungs, mixtures, paired);
  const Rung floor{.costs = bounds ? bounds->lower_costs : std::vector<double>()};
  Ladder ladder{.entropy_upper = paired.mean(best)};
  if (bounds) {
    const Estimate gap = not_below_zero(paired.difference(best, floor));
    ladder.entropy_upper = {bounds->lower.value + gap.value,
                            std::hypot(bounds->lower.error, gap.error)};
  }
  for (const Rung& rung : rungs) {
    RungMeasures& measures = ladder.rungs.emplace_back();
    const RungMeasures& first = ladder.rungs[0];
    measures.cross_entropy = paired.mean(rung);
    measures.kl_lower =
        not_below_zero(paired.difference(rung, best), overfit_of(rung, rungs.back(), paired));
    measures.share_upper =
        captured_share(rung, rungs[0], best, measures.kl_lower, first.kl_lower, paired);
    if (!bounds) continue;
    // Where bounds meet, noise could put them in the wrong order.
    Estimate& kl_upper = measures.kl_upper.emplace(paired.difference(rung, floor));
    kl_upper.value = std::max(kl_upper.value, measures.kl_lower.value);
    if (!measures.share_upper) continue;
    measures.share_lower = captured_share(rung, rungs[0], floor, kl_upper, *first.kl_upper, paired);
    if (measures.share_lower && measures.share_lower->value > measures.share_upper->value) {
      measures.share_lower->value = measures.share_upper->value;
    }
  }
  return ladder;
}

}  // namespace abstrata

#include "analysis/ising/measures/subsets.h"

#include <algorithm>

#include "analysis/information.h"
#include "analysis/ising/measures/beyond_pairs.h"
#include "analysis/ising/measures/heat.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// For at most `ising_subset_units` columns.
double kl_of_narrow_fit(const BitMatrix& states, const IsingOptions& options) {
  Checkpoint too_brief_to_save;
  const IsingFit fit = fit_ising(states, options, 0, {}, too_brief_to_save);
  std::vector<size_t> counts(size_t{1} << states.columns());
  for (const uint64_t state : states.words()) ++counts[state];
  return cross_entropy(fit, states).value - measure_information(counts).entropy;
}

SubsetFit describe_subset(const BitMatrix& states, const IsingFit& fit, const HeatCurve& curve) {
  SubsetFit found{
      .entropy = in_bits(fit.check.entropy).value,
      .gain = -cross_entropy(fit, states).value,
      .activity_error = total_variation(count_shares(states), count_shares(fit.check.drawn)),
      .converged = fit.check.converged(),
      .heat_converged = curve.confirms(fit.check)};
  for (const size_t ones : column_counts(states)) {
    if (ones == 0 || ones == states.rows()) continue;
    const double on = static_cast<double>(ones) / static_cast<double>(states.rows());
    found.gain -= on * std::log2(on) + (1 - on) * std::log2(1 - on);
  }
  for (const Estimate& heat : curve.heat) found.heat.push_back(heat.value);
  return found;
}

}  // namespace

Estimate ising_subset_kl(const BitMatrix& states, const IsingOptions& options, size_t subsets,
                         RandomKey key, Checkpoint& checkpoint) {
  if (states.columns() <= ising_subset_units) return {kl_of_narrow_fit(states, options)};
  const BitMatrix columns = transposed(states);
  std::vector<double> kls;
  const auto tracked = checkpoint.track("ising.subsets", kls);
  while (kls.size() < subsets) {
    const size_t first = kls.size();
    kls.resize(std::min(first + 4 * thread_count(), subsets));
    parallel_for(kls.size() - first, [&](size_t index) {
      Random random(key.with(first + index));
      const std::vector<size_t> units = random.subset(states.columns(), ising_subset_units);
      kls[first + index] = kl_of_narrow_fit(transposed(select_rows(columns, units)), options);
    });
    checkpoint.reach();
  }
  return mean_with_error(kls);
}

std::vector<SubsetFit> fit_subsets(const BitMatrix& states, const IsingOptions& options,
                                   size_t size, size_t subsets, RandomKey key,
                                   Checkpoint& checkpoint) {
  std::vector<SubsetFit> found;
  IsingFit fit;
  const auto tracked = checkpoint.track("ising.sizes", found, fit);
  while (found.size() < subsets) {
    const RandomKey own = key.with(found.size());
    const std::vector<size_t> units = Random(own).subset(states.columns(), size);
    const BitMatrix some = select_columns(states, units);
    if (fit.model.units() == 0) {
      fit = fit_ising(some, options, ising_draws(some.rows()), own.with("fit"), checkpoint);
    }
    const HeatCurve curve = measure_heat(fit.model, own.with("heat"), checkpoint);
    found.emplace_back(describe_subset(some, fit, curve)).units = units;
    fit = {};
  }
  return found;
}

}  // namespace abstrata

#include "analysis/ising/fit.h"

#include <algorithm>

#include "analysis/ising/enumeration.h"
#include "analysis/ising/fitting/exact_fit.h"
#include "analysis/ising/fitting/sampled_fit.h"

namespace abstrata {
namespace {

/// Widens a fit of the columns `varying` to all. The others leave their value with the chance
/// `slip`.
void add_constant_columns(const BitMatrix& states, std::span<const size_t> varying, double slip,
                          RandomKey key, IsingFit& fit) {
  const size_t units = states.columns();
  IsingModel model{{Matrix<double>(units, units), fit.model.terms.counts}};
  const BitMatrix drawn = transposed(fit.check.drawn);
  BitMatrix columns(units, drawn.columns());
  for (size_t i = 0; i < varying.size(); ++i) {
    for (size_t j = 0; j < varying.size(); ++j) {
      model.terms.pairs(varying[i], varying[j]) = fit.model.terms.pairs(i, j);
    }
    std::ranges::copy(drawn.row(i), columns.row(varying[i]).begin());
  }
  Random random(key);
  const double log_odds = std::log1p(-slip) - std::log(slip);
  for (size_t unit = 0; unit < units; ++unit) {
    if (std::ranges::binary_search(varying, unit)) continue;
    model.uncounted.push_back(unit);
    const bool on = states(0, unit);
    model.terms.pairs(unit, unit) = on ? log_odds : -log_odds;
    const double log_z = -(on ? std::log(slip) : std::log1p(-slip));
    fit.check.log_z.value += log_z;
    fit.check.log_z_reverse.value += log_z;
    fit.check.entropy.value += slip * log_odds - std::log1p(-slip);
    for (size_t row = 0; row < columns.columns(); ++row) {
      columns.set(unit, row, on != random.bernoulli(slip));
    }
  }
  fit.model = std::move(model);
  fit.check.drawn = transposed(columns);
}

}  // namespace

IsingFit fit_ising(const BitMatrix& states, const IsingOptions& options, size_t draws,
                   RandomKey key, Checkpoint& checkpoint) {
  const std::vector<size_t> ones = column_counts(states);
  std::vector<size_t> varying;
  for (size_t unit = 0; unit < ones.size(); ++unit) {
    if (ones[unit] > 0 && ones[unit] < states.rows()) varying.push_back(unit);
  }
  const BitMatrix data = varying.size() < ones.size() ? select_columns(states, varying) : states;
  const IsingTarget target(data, options.prior, options.features);
  IsingFit fit;
  if (varying.size() <= most_exact_ising_units) {
    fit.model = fit_exactly(target, checkpoint);
    fit.check = check_exactly(fit.model, target, draws, key);
  } else {
    fit = fit_by_sampling(target, data, options.budget, draws, key, checkpoint);
  }
  if (varying.size() < states.columns()) {
    const double slip = (options.prior ? 0.5 : 1e-9) / (target.rows + 1);
    add_constant_columns(states, varying, slip, key.with("constant"), fit);
  }
  return fit;
}

Estimate cross_entropy(const IsingFit& fit, const BitMatrix& rows) {
  return in_bits({fit.check.log_z.value - mean_exponent(fit.model, rows), fit.check.log_z.error});
}

std::vector<double> ising_costs(const IsingModel& model, double log_z, const BitMatrix& rows) {
  std::vector<double> costs = exponents_of(model, rows);
  for (double& cost : costs) cost = in_bits({log_z - cost}).value;
  return costs;
}

}  // namespace abstrata

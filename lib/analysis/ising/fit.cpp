#include "analysis/ising/fit.h"

#include <algorithm>

#include "analysis/ising/enumeration.h"
#include "analysis/ising/exact_fit.h"
#include "analysis/ising/sampled_fit.h"

namespace abstrata {
namespace {

Moments moments_among(const Moments& moments, std::span<const size_t> units) {
  Moments part(units.size(), units.size());
  for (size_t i = 0; i < units.size(); ++i) {
    for (size_t j = 0; j < units.size(); ++j) part(i, j) = moments(units[i], units[j]);
  }
  return part;
}

/// Widens a fit of the columns `varying` to all. The others leave their value with the chance
/// `slip`.
void add_constant_columns(const Moments& moments, std::span<const size_t> varying, double slip,
                          RandomKey key, IsingFit& fit) {
  IsingModel model{Matrix<double>(moments.rows, moments.rows)};
  const BitMatrix drawn = transposed(fit.check.drawn);
  BitMatrix columns(moments.rows, drawn.columns());
  for (size_t i = 0; i < varying.size(); ++i) {
    for (size_t j = 0; j < varying.size(); ++j) {
      model.terms(varying[i], varying[j]) = fit.model.terms(i, j);
    }
    std::ranges::copy(drawn.row(i), columns.row(varying[i]).begin());
  }
  Random random(key);
  const double log_odds = std::log1p(-slip) - std::log(slip);
  for (size_t unit = 0; unit < moments.rows; ++unit) {
    if (std::ranges::binary_search(varying, unit)) continue;
    const bool on = moments(unit, unit) == 1;
    model.terms(unit, unit) = on ? log_odds : -log_odds;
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
  const Moments moments = moments_of(states);
  std::vector<size_t> varying;
  for (size_t unit = 0; unit < moments.rows; ++unit) {
    if (moments(unit, unit) > 0 && moments(unit, unit) < 1) varying.push_back(unit);
  }
  const IsingTarget target(moments_among(moments, varying), states.rows(), options.prior);
  IsingFit fit;
  if (varying.size() <= most_exact_ising_units) {
    fit.model = fit_exactly(target, checkpoint);
    fit.check = check_exactly(fit.model, target, draws, key);
  } else {
    fit = fit_by_sampling(target, select_columns(states, varying), options.budget, draws, key,
                          checkpoint);
  }
  if (varying.size() < states.columns()) {
    const double slip = (options.prior ? 0.5 : 1e-9) / (target.rows + 1);
    add_constant_columns(moments, varying, slip, key.with("constant"), fit);
  }
  return fit;
}

Estimate cross_entropy(const IsingFit& fit, const Moments& moments) {
  return in_bits(
      {fit.check.log_z.value - triangle_dot(fit.model.terms, moments), fit.check.log_z.error});
}

}  // namespace abstrata

#include "tasks/analyses/ising_cost.h"

#include <algorithm>
#include <cmath>

#include "analysis/ising/effort.h"
#include "analysis/ising/enumeration.h"
#include "analysis/ising/measures.h"
#include "core/stopwatch.h"

namespace abstrata {
namespace {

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

}  // namespace

Cost ising_cost(const SampleFacts& facts, std::optional<double> budget, size_t subsets,
                bool held_out) {
  const auto units = static_cast<double>(facts.columns);
  const auto draws = static_cast<double>(ising_draws(facts.rows));
  double seconds = ising_fit_seconds(facts.rows, facts.columns, budget) + 2e-7 * draws;
  if (held_out) seconds += ising_fit_seconds(facts.rows / 5 * 4, facts.columns, budget);
  if (facts.columns > ising_subset_units) {
    seconds +=
        static_cast<double>(subsets) * ising_fit_seconds(facts.rows, ising_subset_units, budget);
  }
  return {
      .seconds = seconds,
      .bytes = 4e7 + 280 * units * units + draws * (120 + 2 * units),
      .trial_name = "ising",
      .trial = ising_trial,
      .extra_seconds = (held_out ? 2 : 1) * ising_extra_seconds(facts.rows, facts.columns, budget)};
}

}  // namespace abstrata

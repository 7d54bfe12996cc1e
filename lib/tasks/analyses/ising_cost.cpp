#include "tasks/analyses/ising_cost.h"

#include <algorithm>
#include <cmath>

#include "analysis/ising/enumeration.h"
#include "analysis/ising/fitting/effort.h"
#include "analysis/ising/measures/heat.h"
#include "analysis/ising/measures/subsets.h"
#include "core/stopwatch.h"

namespace abstrata {
namespace {

/// How many first rounds a sampled fit is worth. Whether it needs more shows only once it runs: the
/// wide layers of jobs/paper.toml take 1.3 in the median, and 2.2 on average.
double usual_ising_rounds(size_t units) {
  return std::min(1.1 + static_cast<double>(units) / 240, 1.6);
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

/// Chains take longer where they must look up a term for their count.
double slowdown_by(IsingFeatures features) { return features == IsingFeatures::pairs ? 1 : 1.8; }

double ising_trial() {
  constexpr size_t units = 120;
  BitMatrix states(1024, units);
  Random random(RandomKey{});
  for (size_t row = 0; row < states.rows(); ++row) {
    for (size_t unit = 0; unit < units; ++unit) states.set(row, unit, random.bernoulli(0.3));
  }
  const IsingTarget target(states, 1);
  const LearningPlan plan{.steps = 50, .chains = {32, 1, 8, 1}};
  Checkpoint unsaved;
  const Stopwatch stopwatch;
  learn_by_sampling(target, target.start(), plan, {}, unsaved);
  return stopwatch.seconds() / IsingEffort{states.rows(), units}.seconds(plan);
}

}  // namespace

Cost ising_fit_cost(size_t rows, size_t units, const IsingOptions& options) {
  const auto n = static_cast<double>(units);
  const auto draws = static_cast<double>(ising_draws(rows));
  const double slower = slowdown_by(options.features);
  return {.seconds = slower * ising_fit_seconds(rows, units, options.budget) + 2e-7 * draws,
          .bytes = 8e7 + 280 * n * n + draws * (120 + 2 * n),
          .trial_name = "ising",
          .trial = ising_trial,
          .extra_seconds = slower * ising_extra_seconds(rows, units, options.budget)};
}

Cost ising_measures_cost(const SampleFacts& facts, IsingFeatures features, size_t subsets) {
  const auto n = static_cast<double>(facts.columns);
  const auto rows = static_cast<double>(facts.rows);
  Cost cost = ising_fit_cost(facts.rows, facts.columns, {});
  cost.extra_seconds = 0;
  cost.seconds = slowdown_by(features) * heat_seconds(facts.columns) +
                 static_cast<double>(ising_draws(facts.rows)) * (facts.recording ? 3e-6 : 1e-6);
  if (features != IsingFeatures::pairs) return cost;
  cost.seconds += 1e-9 * std::min(rows * n * n, std::clamp(4e8, 2048 * n * n, 32768 * n * n));
  if (facts.recording) cost.seconds += rows * n * (2e-8 + 1.5e-10 * n);
  if (facts.columns > ising_subset_units) {
    cost.seconds +=
        static_cast<double>(subsets) * ising_fit_seconds(facts.rows, ising_subset_units, {});
  }
  return cost;
}

Cost ising_size_cost(const SampleFacts& facts, const IsingOptions& options, size_t size,
                     size_t sets) {
  Cost cost = ising_fit_cost(facts.rows, size, options);
  cost.seconds = static_cast<double>(sets) * (cost.seconds + heat_seconds(size));
  cost.extra_seconds *= static_cast<double>(sets);
  return cost;
}

}  // namespace abstrata

#include "analysis/ising/effort.h"

#include <algorithm>

#include "analysis/ising/check.h"

namespace abstrata {
namespace {

/// The nominal seconds of what one chain does.
struct ChainSeconds {
  explicit ChainSeconds(size_t units) {
    const auto n = static_cast<double>(units);
    tick = sweeps_per_tick * 1e-9 * n * (0.24 + 0.0021 * n);
    temperature = tick + 1e-9 * n * (0.12 + 0.0019 * n);
    record = 1e-9 * n * (0.04 + 0.0002 * n);
  }

  double annealing(const ChainPlan& plan) const {
    return static_cast<double>(64 * plan.blocks * plan.temperatures) * temperature;
  }
  double recording(const ChainPlan& plan) const {
    return static_cast<double>(64 * plan.blocks * plan.records) *
           (static_cast<double>(plan.spacing) * tick + record);
  }

  double tick;
  double temperature;
  double record;
};

}  // namespace

LearningPlan IsingEffort::approach() const {
  const size_t temperatures = fresh != 0 ? std::max<size_t>(units, 64) : 1;
  return {.steps = 150, .chains = {32, temperatures, 1, 1}, .fresh = fresh != 0};
}

LearningPlan IsingEffort::learning() const {
  const size_t temperatures = std::max<size_t>(units, 64);
  const size_t multiple = std::max<size_t>(rows / 15000, 2) << learning_level;
  // Chains that do not move between a model's modes gain nothing from more records, only from more
  // chains.
  if (fresh != 0)
    return {.steps = 200, .chains = {16 * multiple, temperatures, 2, 1}, .fresh = true};
  // Narrow layers are cheap, and their sharp clusters take many steps to settle.
  return {.steps = std::max<size_t>(72000 / units, 400),
          .chains = {32, temperatures, 2 * multiple, 1}};
}

ChainPlan IsingEffort::check() const {
  const size_t slower = (check_level + 1) / 2;
  return {.blocks = size_t{8} << (check_level / 2),
          .temperatures = std::max<size_t>(units / 2, 128) << slower,
          .records = std::max<size_t>(rows / 2000, 8),
          .spacing = size_t{8} << slower};
}

double IsingEffort::seconds(const LearningPlan& plan) const {
  const ChainSeconds chain(units);
  const auto n = static_cast<double>(units);
  const auto steps = static_cast<double>(plan.steps);
  const double update = 1e-9 * n * n * (15 + 0.018 * n);
  return (plan.fresh ? steps : 1) * chain.annealing(plan.chains) +
         steps * (chain.recording(plan.chains) + update);
}

double IsingEffort::check_seconds() const {
  const ChainSeconds chain(units);
  constexpr double backward_in_groups = 1.5 * ising_backward_groups;
  return (ising_check_groups + backward_in_groups) * chain.annealing(check()) +
         ising_check_groups * chain.recording(check());
}

double IsingEffort::default_budget() const {
  return std::max(10 * IsingEffort{rows, units}.least_seconds(), 25.0);
}

}  // namespace abstrata

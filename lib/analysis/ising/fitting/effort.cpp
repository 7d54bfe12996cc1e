#include "analysis/ising/fitting/effort.h"

#include <algorithm>
#include <bit>

#include "analysis/ising/fitting/check.h"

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

/// Noise in the terms biases the mean model in proportion to the width, and wide models also mix
/// more slowly.
size_t width_multiple(size_t units) { return units < 400 ? 1 : 2; }

/// The sharp clusters of narrow layers take many steps to settle, so their first levels add steps.
/// Later levels add samples to each step.
size_t levels_of_more_steps(size_t units) { return std::bit_width(125 / units); }

}  // namespace

double annealing_seconds(size_t units, const ChainPlan& plan) {
  return ChainSeconds(units).annealing(plan);
}

LearningPlan IsingEffort::approach() const {
  const size_t temperatures = fresh != 0 ? std::max<size_t>(units, 64) : 1;
  return {.steps = 150, .chains = {32, temperatures, 1, 1}, .fresh = fresh != 0, .settles = false};
}

LearningPlan IsingEffort::learning() const {
  const size_t temperatures = std::max<size_t>(units, 64);
  const size_t multiple =
      width_multiple(units) * std::clamp<size_t>(rows / 15000, 2, 2 + rows / 30000);
  // Chains that do not move between a model's modes gain nothing from more records, only from more
  // chains.
  if (fresh != 0) {
    return {.steps = 200,
            .chains = {16 * multiple << learning_level, temperatures, 2, 1},
            .fresh = true};
  }
  const size_t longer = std::min(learning_level, levels_of_more_steps(units));
  return {.steps = size_t{400} << longer,
          .chains = {32, temperatures, 2 * multiple << (learning_level - longer), 1}};
}

bool IsingEffort::next_level_adds_steps() const {
  return fresh == 0 && learning_level < levels_of_more_steps(units);
}

ChainPlan IsingEffort::check() const {
  const size_t slower = (check_level + 1) / 2;
  return {.blocks = size_t{8} << (check_level / 2),
          .temperatures = std::max<size_t>(units / 2, 128) << slower,
          .records = std::max<size_t>(rows / 2000, 8),
          .spacing = 8 * width_multiple(units) << slower};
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
  return std::max(7 * IsingEffort{rows, units}.least_seconds(), 25.0);
}

}  // namespace abstrata

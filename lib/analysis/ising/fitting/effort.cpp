#include "analysis/ising/fitting/effort.h"

#include <algorithm>
#include <bit>

#include "analysis/ising/fitting/check.h"
#include "analysis/ising/fitting/tempered_chains.h"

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

size_t least_temperatures(size_t units) { return std::max<size_t>(3 * units / 4, 128); }

/// The sharp clusters of narrow layers take many steps to settle, so their first levels add steps.
/// Later levels add samples to each step.
size_t levels_of_more_steps(size_t units) { return std::bit_width(125 / units); }

}  // namespace

double annealing_seconds(size_t units, const ChainPlan& plan) {
  return ChainSeconds(units).annealing(plan);
}

LearningPlan IsingEffort::approach() const {
  if (tempered == 0) return {.steps = 150, .chains = {32, 1, 1, 1}, .settles = false};
  return {.steps = 150,
          .chains = {2 * TemperedChains::lifetime, least_temperatures(units), 1, 2},
          .tempered = true,
          .settles = false};
}

LearningPlan IsingEffort::learning() const {
  const size_t longer = std::min(learning_level, levels_of_more_steps(units));
  const size_t steps = size_t{300} << longer;
  const size_t multiple = std::clamp<size_t>(rows / 15000, 2, 2 + rows / 30000)
                          << (learning_level - longer);
  // Chains that do not move between a model's modes gain nothing from more records, only from more
  // chains.
  if (tempered != 0) {
    return {.steps = steps,
            .chains = {2 * multiple * TemperedChains::lifetime, least_temperatures(units), 1, 2},
            .tempered = true};
  }
  return {.steps = steps, .chains = {32, least_temperatures(units) / 2, 3 * multiple / 2, 1}};
}

bool IsingEffort::next_level_adds_steps() const {
  return learning_level < levels_of_more_steps(units);
}

ChainPlan IsingEffort::check() const {
  const size_t blocks = ising_check_groups * (units > 300 ? 2 : 4);
  const size_t temperatures = least_temperatures(units);
  // Four records for each row of the data, or eight in a longer check. More would only fill memory.
  const size_t first_records = std::max<size_t>(rows / (16 * blocks), 16);
  const size_t records = std::min(first_records, 2 * first_records / check_chains + 1);
  return {.blocks = blocks * check_chains,
          .temperatures = temperatures * check_length,
          .records = records,
          .spacing = std::max(3 * temperatures, 4 * first_records) * check_length / records};
}

double IsingEffort::seconds(const LearningPlan& plan) const {
  const ChainSeconds chain(units);
  const auto n = static_cast<double>(units);
  const auto steps = static_cast<double>(plan.steps);
  const double update = 1e-9 * n * n * (15 + 0.018 * n);
  const double annealings = 1 + (plan.tempered ? steps / TemperedChains::lifetime : 0);
  const double recordings = plan.tempered ? 2 * steps : steps;  // Reweighing costs as much again.
  return annealings * chain.annealing(plan.chains) + recordings * chain.recording(plan.chains) +
         steps * update;
}

double IsingEffort::check_seconds() const {
  const ChainSeconds chain(units);
  return (1 + 1.5 / ising_forward_chains) * chain.annealing(check()) + chain.recording(check());
}

double IsingEffort::default_budget() const {
  return std::max(20 * IsingEffort{rows, units}.least_seconds(), 40.0);
}

}  // namespace abstrata

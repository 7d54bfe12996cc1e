#include "analysis/ising/measures/heat.h"

#include <algorithm>
#include <numbers>

#include "analysis/ising/fitting/effort.h"
#include "statistics/importance.h"
#include "system/threads.h"

namespace abstrata {
namespace {

constexpr size_t heat_populations = 16;
constexpr size_t blocks_in_population = 2;
constexpr size_t ticks_of_each_kind = 8;  // To each temperature, and then at it.

struct CooledPopulation {
  SpinChains chains;
  double log_weight = 0;
  void serialise(auto& archive) { archive(chains, log_weight); }
};

/// Cools to the temperature number `stop`, and returns the exponents that the chains take there.
std::vector<double> cool_population(const SpinTables& tables, size_t stop, RandomKey key,
                                    CooledPopulation& population) {
  std::vector<double> betas;
  for (size_t tick = 0; tick <= ticks_of_each_kind; ++tick) {
    betas.push_back(2.0 * static_cast<double>(stop * ticks_of_each_kind + tick) /
                    (heat_temperatures * ticks_of_each_kind));
  }
  SpinChains& chains = population.chains;
  Checkpoint too_brief_to_save;
  const std::vector<double> log_weights = anneal_through(tables, betas, chains, too_brief_to_save);
  population.log_weight += log_mean_weight(log_weights).value;
  resample_chains(log_weights, key, chains);
  std::vector<double> exponents;
  SpinBlock spins(tables);
  for (size_t block = 0; block < blocks_in_population; ++block) {
    spins.load(chains.states.row(block));
    for (size_t tick = 0; tick < ticks_of_each_kind; ++tick) {
      spins.sweep(betas.back(), sweeps_per_tick, chains.streams[block]);
      for (const double exponent : spins.energies()) exponents.push_back(exponent);
    }
    spins.store(chains.states.row(block));
  }
  return exponents;
}

/// The variance over all populations, which may sit in different modes.
Estimate pooled_variance(const std::vector<std::vector<double>>& populations) {
  double mean = 0;
  for (const auto& values : populations) mean += mean_with_error(values).value / heat_populations;
  std::vector<double> variances;
  for (const auto& values : populations) {
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    variances.push_back(squares / static_cast<double>(values.size()));
  }
  return mean_with_error(variances);
}

}  // namespace

std::vector<double> all_heat_temperatures() {
  std::vector<double> all(heat_temperatures);
  for (size_t stop = 0; stop < all.size(); ++stop) all[stop] = heat_temperature(stop);
  return all;
}

size_t HeatCurve::peak() const {
  return std::ranges::max_element(heat, {}, &Estimate::value) - heat.begin();
}

bool HeatCurve::confirms(const IsingCheck& check) const {
  // An error from so few populations is rough itself, and a hundredth of the weight is no mode.
  return check.converged() &&
         estimates_agree(check.log_z, {log_z.value, std::hypot(4 * log_z.error / 3, 0.01)});
}

HeatCurve measure_heat(const IsingModel& model, RandomKey key, Checkpoint& checkpoint) {
  // With means of a half, the tables' energy is the model's whole exponent.
  const SpinTables tables = tables_of(model, std::vector<double>(model.units(), 0.5));
  std::vector<CooledPopulation> populations;
  for (size_t index = 0; index < heat_populations; ++index) {
    populations.push_back({SpinChains(blocks_in_population, model.units(), 0.5, key.with(index))});
  }
  HeatCurve curve;
  const auto tracked = checkpoint.track("ising.heat", populations, curve);
  while (curve.heat.size() < heat_temperatures) {
    const size_t stop = curve.heat.size();
    std::vector<std::vector<double>> exponents(heat_populations);
    std::vector<double> log_weights(heat_populations);
    parallel_for(heat_populations, [&](size_t index) {
      exponents[index] = cool_population(tables, stop, key.with(index).with("resample").with(stop),
                                         populations[index]);
      log_weights[index] = populations[index].log_weight;
    });
    const double beta = 1 / heat_temperature(stop);
    const Estimate variance = pooled_variance(exponents);
    curve.heat.push_back({beta * beta * variance.value, beta * beta * variance.error});
    if (beta == 1) {
      curve.log_z = log_mean_weight(log_weights);
      curve.log_z.value += static_cast<double>(model.units()) * std::numbers::ln2;
    }
    checkpoint.reach();
  }
  return curve;
}

double heat_seconds(size_t units) {
  const ChainPlan plan{heat_populations * blocks_in_population,
                       2 * ticks_of_each_kind * heat_temperatures};
  return 0.01 + annealing_seconds(units, plan);
}

}  // namespace abstrata

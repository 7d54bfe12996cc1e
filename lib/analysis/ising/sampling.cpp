#include "analysis/ising/sampling.h"

#include <algorithm>
#include <numeric>

#include "statistics/importance.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// Beta from 0 to 1, in steps that shrink toward 1, where chains move most slowly.
std::vector<double> rising_betas(size_t steps) {
  std::vector<double> betas;
  for (size_t step = 0; step <= steps; ++step) {
    const double left = 1 - static_cast<double>(step) / static_cast<double>(steps);
    betas.push_back(1 - left * std::sqrt(std::sqrt(left)));
  }
  return betas;
}

/// Calls `advance(spins, block, tick)` for each block of `chains` and each tick from `done` to
/// `ticks`. Blocks need nothing from each other, so threads meet only about every 20 ms.
void run_ticks(const SpinTables& tables, SpinChains& chains, size_t& done, size_t ticks,
               Checkpoint& checkpoint, const auto& advance) {
  const size_t blocks = chains.states.rows;
  const size_t threads = std::min(thread_count(), blocks);
  const size_t nanoseconds = chains.states.values.size() * (chains.states.columns + 120) / 4;
  const size_t stride = 1 + 20'000'000 * threads / nanoseconds;
  while (done < ticks) {
    const size_t end = std::min(done + stride, ticks);
    parallel_for(threads, [&](size_t share) {
      SpinBlock spins(tables);
      for (size_t block = share * blocks / threads; block < (share + 1) * blocks / threads;
           ++block) {
        spins.load(chains.states.row(block));
        for (size_t tick = done; tick < end; ++tick) advance(spins, block, tick);
        spins.store(chains.states.row(block));
      }
    });
    done = end;
    checkpoint.reach();
  }
}

}  // namespace

SpinTables tables_of(const IsingModel& model, std::span<const double> means) {
  return {model.terms.pairs, means, model.terms.counts, model.uncounted};
}

std::vector<double> anneal_through(const SpinTables& tables, std::span<const double> betas,
                                   SpinChains& chains, Checkpoint& checkpoint) {
  std::vector<double> log_weights(chains.count());
  size_t done = 0;
  const auto tracked = checkpoint.track("ising.anneal", done, chains, log_weights);
  const auto advance = [&](SpinBlock& spins, size_t block, size_t tick) {
    spins.sweep(betas[tick], sweeps_per_tick, chains.streams[block]);
    const std::array<double, 64> energies = spins.energies();
    for (size_t i = 0; i < 64; ++i) {
      log_weights[64 * block + i] += (betas[tick + 1] - betas[tick]) * energies[i];
    }
  };
  run_ticks(tables, chains, done, betas.size() - 1, checkpoint, advance);
  return log_weights;
}

std::vector<double> exponents_of(const ByFeature& terms, const SpinChains& chains) {
  // With means of a half, the tables' energy is the whole exponent.
  const SpinTables tables = tables_of({terms}, std::vector<double>(terms.pairs.rows, 0.5));
  SpinBlock spins(tables);
  std::vector<double> exponents;
  for (size_t block = 0; block < chains.states.rows; ++block) {
    spins.load(chains.states.row(block));
    for (const double exponent : spins.energies()) exponents.push_back(exponent);
  }
  return exponents;
}

std::vector<size_t> resample_chains(std::span<const double> log_weights, RandomKey key,
                                    SpinChains& chains) {
  std::vector<size_t> parents = resample(log_weights, key);
  chains.states = sliced(select_rows(unsliced(chains.states, chains.count()), parents));
  return parents;
}

BitSlices record_chains(const SpinTables& tables, const ChainPlan& plan, SpinChains& chains,
                        Checkpoint& checkpoint) {
  BitSlices records(plan.records * chains.states.rows, chains.states.columns);
  size_t done = 0;
  const auto tracked = checkpoint.track("ising.record", done, records);
  const auto advance = [&](SpinBlock& spins, size_t block, size_t tick) {
    spins.sweep(1, sweeps_per_tick, chains.streams[block]);
    if ((tick + 1) % plan.spacing != 0) return;
    spins.store(records.row(tick / plan.spacing * chains.states.rows + block));
  };
  run_ticks(tables, chains, done, plan.records * plan.spacing, checkpoint, advance);
  return records;
}

AnnealedChains anneal_forward(const SpinTables& tables, const ChainPlan& plan, RandomKey key,
                              Checkpoint& checkpoint) {
  AnnealedChains annealed{SpinChains(plan.blocks, tables.width, tables.base_mean, key)};
  annealed.log_weights =
      anneal_through(tables, rising_betas(plan.temperatures), annealed.chains, checkpoint);
  return annealed;
}

AnnealedChains anneal_population(const SpinTables& tables, const ChainPlan& plan, RandomKey key,
                                 Checkpoint& checkpoint) {
  const std::vector<double> betas = rising_betas(plan.temperatures);
  const size_t stage = (plan.temperatures + 15) / 16;
  SpinChains chains(plan.blocks, tables.width, tables.base_mean, key);
  std::vector<double> log_weights(chains.count());
  std::vector<size_t> families(chains.count());
  std::iota(families.begin(), families.end(), 0);
  size_t done = 0;
  const auto tracked = checkpoint.track("ising.population", done, chains, log_weights, families);
  for (; done < plan.temperatures; done += stage) {
    // Resampling adds noise, so it waits until the weights have cost half of the chains.
    if (const Estimate mean = log_mean_weight(log_weights);
        effective_share(mean, chains.count()) < 0.5) {
      std::vector<size_t> parents =
          resample_chains(log_weights, key.with("stage").with(done), chains);
      for (size_t& parent : parents) parent = families[parent];
      families = std::move(parents);
      std::ranges::fill(log_weights, mean.value);
    }
    const auto part = std::span(betas).subspan(done, std::min(stage + 1, betas.size() - done));
    const std::vector<double> gains = anneal_through(tables, part, chains, checkpoint);
    for (size_t i = 0; i < gains.size(); ++i) log_weights[i] += gains[i];
  }
  const double largest = std::ranges::max(log_weights);
  std::vector<double> of_families(chains.count());
  for (size_t i = 0; i < families.size(); ++i)
    of_families[families[i]] += std::exp(log_weights[i] - largest);
  for (double& weight : of_families) weight = largest + std::log(weight);
  resample_chains(log_weights, key.with("resample"), chains);
  return {std::move(chains), std::move(of_families)};
}

std::vector<double> anneal_backward(const SpinTables& tables, const BitMatrix& data,
                                    const ChainPlan& plan, RandomKey key, Checkpoint& checkpoint) {
  SpinChains chains(plan.blocks, 0, 0, key);
  Random random(key.with("rows"));
  std::vector<size_t> rows(chains.count());
  for (size_t& row : rows) row = random.below(data.rows());
  chains.states = sliced(select_rows(data, rows));
  std::vector<double> betas = rising_betas(plan.temperatures);
  betas.insert(betas.end(), plan.temperatures / 2, 1);
  std::ranges::reverse(betas);
  return anneal_through(tables, betas, chains, checkpoint);
}

}  // namespace abstrata

#pragma once

#include <vector>

#include "analysis/ising/model.h"
#include "core/checkpoint.h"
#include "core/random.h"
#include "kernels/spins/spin_chains.h"

namespace abstrata {

/// Chains advance by ticks of this many sweeps, between which they are weighed or recorded.
constexpr size_t sweeps_per_tick = 2;

/// How a model is sampled.
struct ChainPlan {
  size_t blocks = 0;        ///< Of 64 chains.
  size_t temperatures = 0;  ///< Ticks of annealing.
  size_t records = 0;
  size_t spacing = 0;  ///< Ticks before each record.
};

/// See `SpinTables` for the `means`.
SpinTables tables_of(const IsingModel& model, std::span<const double> means);

/// Takes `chains` through `betas`, and returns the logs of their importance weights.
std::vector<double> anneal_through(const SpinTables& tables, std::span<const double> betas,
                                   SpinChains& chains, Checkpoint& checkpoint);

/// What `terms` add to the exponent of each chain.
std::vector<double> exponents_of(const ByFeature& terms, const SpinChains& chains);

/// Copies each chain as often as its weight says, and returns the parent of each.
std::vector<size_t> resample_chains(std::span<const double> log_weights, RandomKey key,
                                    SpinChains& chains);

/// Advances `chains` at the model's own temperature, and returns their records one after another.
BitSlices record_chains(const SpinTables& tables, const ChainPlan& plan, SpinChains& chains,
                        Checkpoint& checkpoint);

/// Chains that owe nothing to earlier ones.
struct AnnealedChains {
  SpinChains chains;
  std::vector<double> log_weights;  ///< The weights' mean estimates Z over that of the base.
  void serialise(auto& archive) { archive(chains, log_weights); }
};

/// Annealed importance sampling from independent units to the model.
AnnealedChains anneal_forward(const SpinTables& tables, const ChainPlan& plan, RandomKey key,
                              Checkpoint& checkpoint);

/// The same for chains that end with equal weights. They are resampled on the way, lest a few carry
/// it all, so the weights are those of the families that the first chains have founded. Members of
/// a family are neighbours.
AnnealedChains anneal_population(const SpinTables& tables, const ChainPlan& plan, RandomKey key,
                                 Checkpoint& checkpoint);

/// `anneal_forward` in reverse, for chains that start at random rows of `data` and first settle in
/// the model. The weights' mean estimates the base's Z over the model's.
std::vector<double> anneal_backward(const SpinTables& tables, const BitMatrix& data,
                                    const ChainPlan& plan, RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata

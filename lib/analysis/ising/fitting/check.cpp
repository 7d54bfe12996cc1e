#include "analysis/ising/fitting/check.h"

#include <algorithm>

#include "analysis/ising/enumeration.h"

namespace abstrata {
namespace {

/// What the groups of a check have found so far.
struct GroupTotals {
  ByFeature mean_difference;  ///< Of their moments from the target.
  double mean_square_error = 0;
  std::vector<std::vector<double>> collective_misses;
  std::vector<double> mean_exponents;
  std::vector<double> log_weights;
  BitMatrix drawn;

  size_t groups() const { return mean_exponents.size(); }
  void serialise(auto& archive) {
    archive(mean_difference, mean_square_error, collective_misses, mean_exponents, log_weights,
            drawn);
  }
};

/// Fills every `ising_check_groups`-th row of `drawn`, from `group` on, with whole blocks of
/// `records` that lie as far apart in time as they can.
void keep_group_draws(const BitSlices& records, size_t blocks, size_t group, BitMatrix& drawn) {
  const BitMatrix rows = unsliced(records, 64 * records.rows);
  const size_t chains = 64 * blocks;
  const size_t wanted = (drawn.rows() + ising_check_groups - 1) / ising_check_groups;
  const size_t times = (wanted + chains - 1) / chains;
  const size_t recorded = records.rows / blocks;
  for (size_t i = 0, row = group; row < drawn.rows(); ++i, row += ising_check_groups) {
    const size_t record = recorded - 1 - i / chains * recorded / times;
    std::ranges::copy(rows.row(record * chains + i % chains), drawn.row(row).begin());
  }
}

void add_check_group(const IsingModel& model, const IsingTarget& target,
                     const CollectiveModes& modes, const BitSlices& records, GroupTotals& totals) {
  const ByFeature moments = target.means_in(records);
  const ByFeature difference = target.gradient(model, moments);
  add_scaled(totals.mean_difference, 1.0 / ising_check_groups, difference);
  totals.mean_square_error += std::pow(target.errors(difference).rms, 2) / ising_check_groups;
  totals.collective_misses.push_back(modes.misses(difference));
  totals.mean_exponents.push_back(dot(model.terms, moments));
}

double worst_collective_error(const CollectiveModes& modes, const GroupTotals& totals) {
  double worst = 0;
  std::vector<double> of_groups(totals.groups());
  for (size_t i = 0; i < modes.standard_errors().size(); ++i) {
    for (size_t group = 0; group < totals.groups(); ++group) {
      of_groups[group] = totals.collective_misses[group][i];
    }
    const Estimate miss = mean_with_error(of_groups);
    worst = std::max(worst, (std::abs(miss.value) - 4 * miss.error) / modes.standard_errors()[i]);
  }
  return worst;
}

IsingCheck conclude_check(const IsingModel& model, const IsingTarget& target,
                          const CollectiveModes& modes, GroupTotals totals,
                          std::span<const double> backward_log_weights) {
  const MomentErrors errors = target.errors(totals.mean_difference);
  const double square = errors.rms * errors.rms;
  const double noise = std::max(totals.mean_square_error - square, 0.0) / (ising_check_groups - 1);
  double log_z_of_base = 0;
  for (const double mean : target.means) log_z_of_base -= std::log1p(-mean);
  const Estimate forward = log_mean_weight(totals.log_weights);
  const Estimate backward = log_mean_weight(backward_log_weights);
  const Estimate exponent = mean_with_error(totals.mean_exponents);
  const double log_z = log_z_of_base + forward.value;
  return {.moment_error = std::sqrt(std::max(square - noise, 0.0)),
          .moment_noise = std::sqrt(noise),
          .worst_moment = errors.worst,
          .collective_error = worst_collective_error(modes, totals),
          .collective_misses = modes.misses(totals.mean_difference),
          .log_z = {log_z, forward.error},
          .log_z_reverse = {log_z_of_base - backward.value, backward.error},
          .entropy = {log_z - exponent.value, std::hypot(forward.error, exponent.error)},
          .entropy_misfit = dot(model.terms, totals.mean_difference),
          .drawn = std::move(totals.drawn)};
}

}  // namespace

IsingCheck check_exactly(const IsingModel& model, const IsingTarget& target, size_t draws,
                         RandomKey key) {
  const Enumeration sums(model, target.means);
  const ByFeature moments = sums.moments();
  const MomentErrors errors = target.errors(target.gradient(model, moments));
  Random random(key);
  return {.moment_error = errors.rms,
          .worst_moment = errors.worst,
          .log_z = {sums.log_z()},
          .log_z_reverse = {sums.log_z()},
          .entropy = {sums.log_z() - dot(model.terms, moments)},
          .drawn = sums.draw(draws, random)};
}

IsingCheck check_by_sampling(const IsingModel& model, const IsingTarget& target,
                             const CollectiveModes& modes, const BitMatrix& data,
                             const ChainPlan& plan, size_t draws, RandomKey key,
                             Checkpoint& checkpoint) {
  const size_t units = model.units();
  const SpinTables tables = tables_of(model, target.means);
  GroupTotals totals{.mean_difference = zeros_like(model.terms), .drawn = {draws, units}};
  AnnealedChains annealed;
  const auto tracked = checkpoint.track("ising.check", totals, annealed);
  while (totals.groups() < ising_check_groups) {
    if (annealed.log_weights.empty()) {
      annealed = anneal_forward(tables, units, plan, key.with(totals.groups()), checkpoint);
    }
    const BitSlices records = record_chains(tables, plan, annealed.chains, checkpoint);
    keep_group_draws(records, plan.blocks, totals.groups(), totals.drawn);
    add_check_group(model, target, modes, records, totals);
    totals.log_weights.insert(totals.log_weights.end(), annealed.log_weights.begin(),
                              annealed.log_weights.end());
    annealed = {};
  }
  ChainPlan backward = plan;
  backward.blocks *= ising_backward_groups;
  const std::vector<double> log_weights =
      anneal_backward(tables, data, backward, key.with("backward"), checkpoint);
  return conclude_check(model, target, modes, std::move(totals), log_weights);
}

}  // namespace abstrata

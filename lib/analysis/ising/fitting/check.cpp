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
  BitMatrix drawn;

  size_t groups() const { return mean_exponents.size(); }
  void serialise(auto& archive) {
    archive(mean_difference, mean_square_error, collective_misses, mean_exponents, drawn);
  }
};

/// The part of `records`, which are of `blocks` blocks, that `group` has made.
BitSlices records_of_group(const BitSlices& records, size_t blocks, size_t group) {
  const size_t own = blocks / ising_check_groups;
  BitSlices part(records.rows / ising_check_groups, records.columns);
  for (size_t row = 0; row < part.rows; ++row) {
    std::ranges::copy(records.row(row / own * blocks + group * own + row % own),
                      part.row(row).begin());
  }
  return part;
}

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

std::vector<Estimate> mean_collective_misses(const GroupTotals& totals) {
  std::vector<Estimate> misses;
  std::vector<double> of_groups(totals.groups());
  for (size_t i = 0; i < totals.collective_misses[0].size(); ++i) {
    for (size_t group = 0; group < totals.groups(); ++group) {
      of_groups[group] = totals.collective_misses[group][i];
    }
    misses.push_back(mean_with_error(of_groups));
  }
  return misses;
}

double worst_collective_error(const CollectiveModes& modes, std::span<const Estimate> misses) {
  double worst = 0;
  for (size_t i = 0; i < misses.size(); ++i) {
    const double evident = std::abs(misses[i].value) - 4 * misses[i].error;
    worst = std::max(worst, evident / modes.standard_errors()[i]);
  }
  return worst;
}

IsingCheck conclude_check(const IsingModel& model, const IsingTarget& target,
                          const CollectiveModes& modes, GroupTotals totals, Estimate log_z,
                          Estimate log_z_reverse) {
  const MomentErrors errors = target.errors(totals.mean_difference);
  const double square = errors.rms * errors.rms;
  const double noise = std::max(totals.mean_square_error - square, 0.0) / (ising_check_groups - 1);
  const Estimate exponent = mean_with_error(totals.mean_exponents);
  const std::vector<Estimate> misses = mean_collective_misses(totals);
  return {.moment_error = std::sqrt(std::max(square - noise, 0.0)),
          .moment_noise = std::sqrt(noise),
          .worst_moment = errors.worst,
          .collective_error = worst_collective_error(modes, misses),
          .collective_misses = misses,
          .log_z = log_z,
          .log_z_reverse = log_z_reverse,
          .entropy = {log_z.value - exponent.value, std::hypot(log_z.error, exponent.error)},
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
  const SpinTables tables = tables_of(model, target.means);
  GroupTotals totals{.mean_difference = zeros_like(model.terms), .drawn = {draws, model.units()}};
  AnnealedChains annealed;
  BitSlices records;
  const auto tracked = checkpoint.track("ising.check", totals, annealed, records);
  if (annealed.log_weights.empty()) {
    annealed = anneal_population(tables, plan, key, checkpoint);
  }
  if (records.rows == 0) records = record_chains(tables, plan, annealed.chains, checkpoint);
  // Groups of neighbours share next to no ancestor, so their spread shows the noise.
  while (totals.groups() < ising_check_groups) {
    const BitSlices own = records_of_group(records, plan.blocks, totals.groups());
    keep_group_draws(own, plan.blocks / ising_check_groups, totals.groups(), totals.drawn);
    add_check_group(model, target, modes, own, totals);
    checkpoint.heed_stop();
  }
  ChainPlan fewer = plan;
  fewer.blocks /= ising_forward_chains;
  const Estimate backward =
      log_mean_weight(anneal_backward(tables, data, fewer, key.with("backward"), checkpoint));
  const Estimate forward = log_mean_weight(annealed.log_weights);
  const double log_z_of_base = -static_cast<double>(tables.width) * std::log1p(-tables.base_mean);
  return conclude_check(model, target, modes, std::move(totals),
                        {log_z_of_base + forward.value, forward.error},
                        {log_z_of_base - backward.value, backward.error});
}

}  // namespace abstrata

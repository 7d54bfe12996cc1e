#include "analysis/ising/measures.h"

#include <algorithm>
#include <numeric>

#include "system/threads.h"

namespace abstrata {
namespace {

/// The KL divergence of the frequencies of independent `rows` from the model, in bits. Its error is
/// that of drawing the rows, without that of log Z.
Estimate kl_of_drawn_rows(const IsingFit& fit, const SpinTables& tables, const BitMatrix& rows) {
  const DistinctRows distinct = distinct_rows(rows);
  const BitSlices states = sliced(select_rows(rows, distinct.first_rows));
  SpinBlock spins(tables);
  std::array<double, 64> exponents{};
  std::vector<double> log_ratios;
  for (size_t state = 0; state < distinct.counts.size(); ++state) {
    if (state % 64 == 0) {
      spins.load(states.row(state / 64));
      exponents = spins.energies();
    }
    const size_t count = distinct.counts[state];
    log_ratios.insert(log_ratios.end(), count, std::log(count) - exponents[state % 64]);
  }
  return {cross_entropy(fit, moments_of(rows)).value - measure_information(distinct.counts).entropy,
          rows.rows() > 1 ? in_bits(mean_with_error(log_ratios)).error : 0};
}

/// The mean over several sets of `rows` drawn rows, where there are enough.
Estimate mean_kl_of_draws(const IsingFit& fit, size_t rows) {
  // With means of a half, the tables' energy is the model's whole exponent.
  const SpinTables tables(fit.model.terms, std::vector<double>(fit.model.units(), 0.5));
  const size_t sets = std::min<size_t>(fit.check.drawn.rows() / rows, 16);
  Estimate mean{0, 0};
  std::vector<size_t> members(rows);
  for (size_t set = 0; set < sets; ++set) {
    std::iota(members.begin(), members.end(), set * rows);
    const Estimate kl = kl_of_drawn_rows(fit, tables, select_rows(fit.check.drawn, members));
    mean.value += kl.value / static_cast<double>(sets);
    mean.error = std::hypot(mean.error, kl.error / static_cast<double>(sets));
  }
  return mean;
}

double spin_coupling_rms(const IsingModel& model) {
  const Matrix<double> couplings = parameters_for_spins(model).couplings;
  const size_t pairs = model.units() * (model.units() - 1) / 2;
  return pairs == 0 ? 0
                    : std::sqrt(triangle_dot(couplings, couplings) / static_cast<double>(pairs));
}

/// For at most `ising_subset_units` columns.
double kl_of_narrow_fit(const BitMatrix& states, const IsingOptions& options) {
  Checkpoint too_brief_to_save;
  const IsingFit fit = fit_ising(states, options, 0, {}, too_brief_to_save);
  std::vector<size_t> counts(size_t{1} << states.columns());
  for (const uint64_t state : states.words()) ++counts[state];
  return cross_entropy(fit, moments_of(states)).value - measure_information(counts).entropy;
}

}  // namespace

IsingMeasures measure_ising(const BitMatrix& states, const IsingOptions& options, RandomKey key,
                            Checkpoint& checkpoint) {
  IsingMeasures result{fit_ising(states, options, ising_draws(states.rows()), key, checkpoint)};
  const IsingFit& fit = result.fit;
  result.information = measure_information(states);
  const double misfit = in_bits({fit.check.entropy_misfit}).value;
  result.entropy = in_bits(fit.check.entropy);
  result.entropy.error = std::hypot(result.entropy.error, misfit);
  result.cross_entropy = cross_entropy(fit, moments_of(states));
  result.kl = {result.cross_entropy.value - result.information.entropy, result.cross_entropy.error};
  Estimate floor = mean_kl_of_draws(fit, states.rows());
  // The frequencies of rows seen once do not follow the model's entropy as its likelihood does.
  floor.error = std::hypot(floor.error, result.information.unseen * misfit);
  result.kl_floor = {floor.value, std::hypot(floor.error, result.kl.error)};
  result.excess = {result.kl.value - floor.value, floor.error};  // Log Z cancels.
  result.coupling_rms = spin_coupling_rms(fit.model);
  result.beyond_pairs = compare_beyond_pairs(states, fit.check.drawn, key.with("triplets"));
  return result;
}

Estimate ising_subset_kl(const BitMatrix& states, const IsingOptions& options, size_t subsets,
                         RandomKey key, Checkpoint& checkpoint) {
  if (states.columns() <= ising_subset_units) return {kl_of_narrow_fit(states, options)};
  const BitMatrix columns = transposed(states);
  std::vector<double> kls;
  const auto tracked = checkpoint.track("ising.subsets", kls);
  while (kls.size() < subsets) {
    const size_t first = kls.size();
    kls.resize(std::min(first + 4 * thread_count(), subsets));
    parallel_for(kls.size() - first, [&](size_t index) {
      Random random(key.with(first + index));
      const std::vector<size_t> units = random.subset(states.columns(), ising_subset_units);
      kls[first + index] = kl_of_narrow_fit(transposed(select_rows(columns, units)), options);
    });
    checkpoint.reach();
  }
  return mean_with_error(kls);
}

IsingHeldOut ising_held_out(const BitMatrix& states, const RowSplit& split,
                            const IsingOptions& options, RandomKey key, Checkpoint& checkpoint) {
  const IsingFit fit = fit_ising(select_rows(states, split.fitted), options, 0, key, checkpoint);
  return {cross_entropy(fit, moments_of(select_rows(states, split.held_out))),
          fit.check.converged()};
}

}  // namespace abstrata

#include "analysis/ising/draws.h"

#include <algorithm>

#include "analysis/ising/enumeration.h"

namespace abstrata {

BitMatrix draw_ising(const IsingFit& fit, size_t rows, RandomKey key) {
  const IsingModel& model = fit.model;
  std::vector<double> means;
  for (const size_t ones : column_counts(fit.check.drawn)) {
    means.push_back((static_cast<double>(ones) + 0.5) /
                    static_cast<double>(fit.check.drawn.rows() + 1));
  }
  Random random(key);
  const bool counts_all = model.uncounted.empty() || model.terms.counts.empty();
  if (model.units() <= most_exact_ising_units && counts_all) {
    return Enumeration(model, means).draw(rows, random);
  }
  // Weights share the chains out among the modes, which takes many chains even for few rows.
  const ChainPlan plan{64, std::max<size_t>(model.units(), 256), 1, 32};
  const size_t chains = 64 * plan.blocks;
  const SpinTables tables = tables_of(model, means);
  Checkpoint unsaved;
  BitMatrix drawn(rows, model.units());
  for (size_t first = 0; first < rows; first += chains) {
    SpinChains annealed = anneal_population(tables, plan, key.with(first), unsaved).chains;
    const BitMatrix states = unsliced(record_chains(tables, plan, annealed, unsaved), chains);
    const std::vector<size_t> order = random.permutation(chains);
    for (size_t i = 0; i < std::min(chains, rows - first); ++i) {
      std::ranges::copy(states.row(order[i]), drawn.row(first + i).begin());
    }
  }
  return drawn;
}

}  // namespace abstrata

#include "analysis/ising/fitting/tempered_chains.h"

#include <algorithm>

#include "statistics/importance.h"

namespace abstrata {

BitSlices TemperedChains::draw(const SpinTables& tables, const ChainPlan& plan, RandomKey key,
                               Checkpoint& checkpoint) {
  if (renewals_ == 0) {
    held_ = anneal_forward(tables, plan, key, checkpoint);
  } else if (renewals_ == steps_) {
    const size_t blocks = plan.blocks / lifetime;
    const size_t first = steps_ % lifetime * blocks;
    const AnnealedChains fresh =
        anneal_forward(tables, {blocks, plan.temperatures}, key, checkpoint);
    std::ranges::copy(fresh.chains.states.values, held_.chains.states.row(first).data());
    std::ranges::copy(fresh.log_weights, &held_.log_weights[64 * first]);
  }
  renewals_ = steps_ + 1;
  // The chains go on after the record that is used, lest a step fit the states that it reweighs.
  const BitSlices records = record_chains(tables, {plan.blocks, 0, 2, 1}, held_.chains, checkpoint);
  const BitMatrix first_record = unsliced(records, held_.chains.count());
  return sliced(select_rows(first_record, resample(held_.log_weights, key.with("resample"))));
}

double TemperedChains::follow(const ByFeature& step, double slope) {
  const std::vector<double> changes = exponents_of(step, held_.chains);
  const double log_total = log_sum_exp(held_.log_weights);
  double mean = 0;
  double square = 0;
  for (size_t i = 0; i < changes.size(); ++i) {
    const double weight = std::exp(held_.log_weights[i] - log_total);
    mean += weight * changes[i];
    square += weight * changes[i] * changes[i];
  }
  // At most a tenth of it, and a nat of ln p: among the chains, and between them and the data.
  const double spread = std::sqrt(std::max(square - mean * mean, 0.0));
  const double share = 1 / std::max({10.0, spread, slope});
  for (size_t i = 0; i < changes.size(); ++i) held_.log_weights[i] += share * changes[i];
  ++steps_;
  return share;
}

}  // namespace abstrata

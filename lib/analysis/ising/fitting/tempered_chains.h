#pragma once

#include "analysis/ising/sampling.h"

namespace abstrata {

/// Chains that follow a model while it is learnt, even where they cannot cross between its modes.
/// As in the training of networks, each step of the model reweighs them. The oldest are replaced by
/// newly annealed ones, which find modes that have arisen since.
class TemperedChains {
 public:
  /// The steps for which a chain lives. The blocks of a plan are a multiple of this.
  static constexpr size_t lifetime = 32;

  /// Rows from the model of `tables`, one for each chain. Call it and `follow` in turn.
  BitSlices draw(const SpinTables& tables, const ChainPlan& plan, RandomKey key,
                 Checkpoint& checkpoint);

  /// Returns the share of `step` that the model is to take, and reweighs the chains for that.
  /// `slope` is that of the likelihood along the step.
  double follow(const ByFeature& step, double slope);

  void serialise(auto& archive) { archive(held_, steps_, renewals_); }

 private:
  AnnealedChains held_;
  size_t steps_ = 0;
  size_t renewals_ = 0;
};

}  // namespace abstrata

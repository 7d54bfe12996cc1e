#pragma once

#include "analysis/ising/fitting/target.h"
#include "analysis/ising/sampling.h"

namespace abstrata {

/// One round of Boltzmann learning.
struct LearningPlan {
  size_t steps = 0;
  ChainPlan chains;       ///< They are recorded at every step.
  bool tempered = false;  ///< Whether they are `TemperedChains`, or merely persist.
  /// Whether the steps shrink at the end. A round that only approaches the optimum also leaves the
  /// terms of the counts alone, so that they take up no more than the pairs cannot.
  bool settles = true;
};

/// Climbs the posterior from `start` by sampled gradients, and returns the mean of the models of
/// the last steps.
IsingModel learn_by_sampling(const IsingTarget& target, const IsingModel& start,
                             const LearningPlan& plan, RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata

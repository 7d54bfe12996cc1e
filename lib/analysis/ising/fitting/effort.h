#pragma once

#include "analysis/ising/fitting/learning.h"

namespace abstrata {

/// The nominal seconds of annealing the chains of `plan`: see `IsingEffort`.
double annealing_seconds(size_t units, const ChainPlan& plan);

/// How long the rounds of a sampled fit are. Each level is twice the work of the one below.
///
/// Work is counted in nominal seconds, about those of one recent core with AVX-512. They come from
/// a formula, so no result depends on a clock.
struct IsingEffort {
  size_t rows = 0;
  size_t units = 0;
  size_t learning_level = 0;
  size_t tempered = 0;      ///< See `LearningPlan`. A whole word, to leave no padding.
  size_t check_chains = 1;  ///< How many times those of the first check.
  size_t check_length = 1;  ///< The same for how long each chain anneals and runs.

  /// A short round that brings independent units near the optimum.
  LearningPlan approach() const;
  LearningPlan learning() const;
  bool next_level_adds_steps() const;
  ChainPlan check() const;

  double seconds(const LearningPlan& plan) const;
  double check_seconds() const;
  /// Of a fit that converges at once.
  double least_seconds() const {
    return seconds(approach()) + seconds(learning()) + check_seconds();
  }
  double default_budget() const;
};

}  // namespace abstrata

#pragma once

#include <algorithm>
#include <optional>

#include "analysis/ising/fitting/check.h"

namespace abstrata {

struct IsingOptions {
  /// The standard deviation of a Gaussian prior on each coupling of -1/+1 spins. Without one, a
  /// pair that is never seen together has no finite best coupling.
  std::optional<double> prior = 1;
  /// The most work that a sampled fit and its checks may plan, in nominal seconds of one core. By
  /// default it follows the size of the data.
  std::optional<double> budget;
  IsingFeatures features = IsingFeatures::pairs;
};

struct IsingFit {
  IsingModel model;
  IsingCheck check;
  void serialise(auto& archive) { archive(model, check); }
};

/// The most rows that a fit to `rows` rows can be asked to draw.
constexpr size_t ising_draws(size_t rows) { return std::max<size_t>(rows, 32768); }

/// Fits a model to one or more rows, exactly if at most `most_exact_ising_units` columns
/// vary, and draws at least `draws` rows from it. A constant column is coupled to nothing, and
/// takes its other value half a time in N + 1 rows; without a prior, all but never.
IsingFit fit_ising(const BitMatrix& states, const IsingOptions& options, size_t draws,
                   RandomKey key, Checkpoint& checkpoint);

/// Minus the mean log2 probability of `rows`, with the error of log2 Z.
Estimate cross_entropy(const IsingFit& fit, const BitMatrix& rows);

/// Minus the log2 probability of each row.
std::vector<double> ising_costs(const IsingModel& model, double log_z, const BitMatrix& rows);

}  // namespace abstrata

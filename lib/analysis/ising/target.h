#pragma once

#include <optional>
#include <vector>

#include "analysis/ising/model.h"

namespace abstrata {

/// How far a model's moments are from those asked of it, in the data's standard errors.
struct MomentErrors {
  double rms = 0;
  double worst = 0;
};

/// What a fit aims at: the means of the features in data whose columns all vary, and the prior.
///
/// The rarest counts at each end are one feature. Alone, each would follow a few rows, and those
/// never seen would leave room for a mode. Means and gradients hold such a feature at `least_count`
/// or `most_count` and 0 beyond; models and steps repeat its term there.
struct IsingTarget {
  /// `prior` is the standard deviation of a Gaussian on each coupling of -1/+1 spins. The terms of
  /// the counts get the same one as couplings of bits.
  IsingTarget(const BitMatrix& data, std::optional<double> prior,
              IsingFeatures features = IsingFeatures::pairs);

  /// Independent units with the data's means.
  IsingModel start() const;

  /// The means of the features in a model's `records`.
  ByFeature means_in(const BitSlices& records) const;

  /// The prior's part of minus the log posterior per row, in nats.
  double penalty(const IsingModel& model) const;

  /// The gradient of the log posterior per row: the data's means, less the model's and the prior's
  /// pull.
  ByFeature gradient(const IsingModel& model, const ByFeature& of_model) const;

  /// The square of the standard error of a frequency in the data.
  double variance_of(double frequency) const;
  MomentErrors errors(const ByFeature& differences) const;

  ByFeature moments;
  std::vector<double> means;
  double rows;
  double stiffness;  ///< The second derivative of `penalty` along each coupling.
  size_t least_count = 0;
  size_t most_count = 0;
};

}  // namespace abstrata

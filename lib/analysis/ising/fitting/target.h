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
/// Counts beyond those of the data, `least_count` to `most_count`, are no features of their own.
/// Their terms fall steeply from that at the nearer end, or the model would grow a mode out there.
/// Means and gradients add their share to that end's; steps repeat its change.
struct IsingTarget {
  /// `prior` is the standard deviation of a Gaussian on each coupling of -1/+1 spins. The terms of
  /// the counts get the same one as couplings of bits.
  IsingTarget(const BitMatrix& data, std::optional<double> prior,
              IsingFeatures features = IsingFeatures::pairs);

  /// Independent units with the data's means, held to its range of counts.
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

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

/// What a fit aims at: the moments of data in which every column varies, and the prior.
struct IsingTarget {
  /// `prior` is the standard deviation of a Gaussian on each coupling of -1/+1 spins.
  IsingTarget(Moments of_data, size_t row_count, std::optional<double> prior);

  /// The prior's part of minus the log posterior per row, in nats.
  double penalty(const IsingModel& model) const;

  /// The gradient of the log posterior per row: the data's moments, less the model's and the
  /// prior's pull.
  Matrix<double> gradient(const IsingModel& model, const Moments& of_model) const;

  MomentErrors errors(const Matrix<double>& differences) const;

  Moments moments;
  std::vector<double> means;
  double rows;
  double stiffness;  ///< The second derivative of `penalty` along each coupling.
};

}  // namespace abstrata

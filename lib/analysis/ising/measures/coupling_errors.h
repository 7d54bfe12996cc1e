#pragma once

#include <optional>

#include "analysis/ising/model.h"
#include "core/checkpoint.h"
#include "core/random.h"

namespace abstrata {

/// The standard errors of the couplings of -1/+1 spins in a pairwise `model` that was fitted to
/// `states` under `prior`. Symmetric, with a diagonal of 0.
///
/// Each comes from what the rows say about a pair given all other units. That is never more than
/// the whole likelihood says, whose curvature is too large a matrix to invert.
Matrix<double> coupling_errors(const IsingModel& model, const BitMatrix& states,
                               std::optional<double> prior, bool recording, RandomKey key,
                               Checkpoint& checkpoint);

struct CouplingSummary {
  /// Of the true couplings: the fitted ones less their noise, or 0 if noise explains them.
  double rms = 0;
  double coupled = 0;  ///< The share of pairs that lie over three errors from 0.
};

CouplingSummary summarise_couplings(const Matrix<double>& couplings, const Matrix<double>& errors);

}  // namespace abstrata

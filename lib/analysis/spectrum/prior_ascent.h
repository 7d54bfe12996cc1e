#pragma once

#include <span>
#include <vector>

#include "analysis/spectrum/priors.h"

namespace abstrata {

/// Maximises the objective of `prior` for a whole symmetric `covariance` of mean variance about 1,
/// whose plain top component is `plain`.
std::vector<double> maximise_under_prior(const Matrix<double>& covariance,
                                         std::span<const double> plain, Prior prior,
                                         double strength, Checkpoint& checkpoint);

/// e^T C e.
double variance_along(const Matrix<double>& covariance, std::span<const double> direction);

}  // namespace abstrata

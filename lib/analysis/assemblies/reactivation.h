#pragma once

#include <vector>

#include "core/checkpoint.h"
#include "core/samples.h"
#include "statistics/estimate.h"

namespace abstrata {

/// A mean over time, with an error that rests on `degrees` of freedom.
struct Excess {
  Estimate mean;
  double degrees = 0;
};

/// How each assembly v shows in the activity of one epoch.
struct Reactivation {
  /// Bins x assemblies. Peyrache's form: (v . z)^2 less its diagonal terms, with z the scores
  /// within the epoch, so that no cell's firing counts on its own. A constant cell has z = 0.
  Matrix<double> strength;
  Matrix<double> raw;        ///< Bins x assemblies: (v . s)^2, with s the activity as it is.
  std::vector<double> mean;  ///< Of `strength`, for each assembly.
  std::vector<double> raw_mean;
  /// The mean of Peyrache's form for the cells' own activities, which is 0 on average where they
  /// share only the population's state.
  std::vector<Excess> excess;
  double population_share = 0;  ///< See `PopulationMode`.
};

/// `assemblies` has a row for each.
Reactivation measure_reactivation(const Samples& activity, const Matrix<double>& assemblies,
                                  Checkpoint& checkpoint);

/// Student's tests against 0: of a positive mean, and of either sign.
double p_value_of(const Excess& excess);
double two_sided_p_value_of(const Excess& excess);

struct ExcessChange {
  Estimate difference;
  double p_value = 1;  ///< Welch's two-sided test.
};

/// From one epoch to another that shares no bin with it.
ExcessChange change_between(const Excess& before, const Excess& after);

}  // namespace abstrata

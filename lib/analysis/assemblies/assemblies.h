#pragma once

#include <span>
#include <vector>

#include "core/checkpoint.h"
#include "core/random.h"
#include "core/samples.h"

namespace abstrata {

// Activity is a matrix of time bins x cells. An assembly is a component of its spectrum that lies
// above the threshold from circular shifts: a unit vector v with a weight for every cell.

/// The cells whose weight exceeds 1 / sqrt(`varying_cells`) in size, the heaviest first.
std::vector<size_t> assembly_members(std::span<const double> weights, size_t varying_cells);

/// How each assembly shows in the activity of one epoch.
struct Reactivation {
  /// Bins x assemblies. Peyrache's form: (v . z)^2 less its diagonal terms, with z the scores
  /// within the epoch, so that no cell's firing counts on its own. A constant cell has z = 0.
  Matrix<double> strength;
  Matrix<double> raw;        ///< Bins x assemblies: (v . s)^2, with s the activity as it is.
  std::vector<double> mean;  ///< Of `strength`, for each assembly.
  std::vector<double> raw_mean;
  /// Assemblies x shifts: the mean after each cell is shifted in time by its own amount.
  Matrix<double> shifted_means;
  /// The share of the shifts, and the activity itself, that reach the mean.
  std::vector<double> p_value;
};

/// `assemblies` has a row for each.
Reactivation measure_reactivation(const Samples& activity, const Matrix<double>& assemblies,
                                  size_t shifts, RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include <span>
#include <vector>

#include "analysis/spectrum/spectrum.h"

namespace abstrata {

// Activity is a matrix of time bins x cells. An assembly is a group of cells that fire together
// more than the state of the whole population explains: a unit vector with a weight for every cell.

struct Assemblies {
  double population_share = 0;  ///< See `PopulationMode`.
  /// Of the cells' own activities. Each null draw is the higher of a circular shift and a sign
  /// flip.
  Spectrum own;
  /// A row for each eigenvalue above that threshold, as far as `own` has components. The strongest
  /// comes first.
  Matrix<double> weights;
  std::vector<std::vector<size_t>> members;  ///< Of each row, in rising order.

  size_t count() const { return own.count_above(own.threshold()); }
};

/// Separates up to `most` assemblies. At least two cells must vary.
Assemblies find_assemblies(const Samples& activity, size_t most, size_t draws, RandomKey key,
                           Checkpoint& checkpoint);

/// The cells whose weight exceeds in size what `noise`, the standard error of one weight, gives any
/// cell in 5% of assemblies. That limit is kept between a sixth and a half of the largest weight.
std::vector<size_t> assembly_members(std::span<const double> weights, size_t varying_cells,
                                     double noise);

}  // namespace abstrata

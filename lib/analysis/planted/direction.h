#pragma once

#include <vector>

#include "analysis/planted/planted.h"
#include "core/checkpoint.h"

namespace abstrata {

// Learning a direction (Reimann, Van den Broeck and Bex): the posterior of a unit vector J is
// exp(-beta * sum over rows of V(row . J)). Rows are taken as they are, without centring.

/// beta = infinity: the lower of the local minima reached from the top component and the mean row.
std::vector<double> most_likely_direction(const Matrix<double>& samples, Potential potential,
                                          Checkpoint& checkpoint);

/// beta = 1: `count` successive draws, as rows, by Hamiltonian Monte Carlo on the sphere. The chain
/// starts at the most likely direction, and first runs for half as long to settle.
Matrix<double> posterior_directions(const Matrix<double>& samples, Potential potential,
                                    size_t count, RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata

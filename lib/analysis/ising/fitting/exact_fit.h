#pragma once

#include "analysis/ising/fitting/target.h"
#include "core/checkpoint.h"

namespace abstrata {

/// The model of highest posterior, by L-BFGS on sums over all states. It stops when the moments are
/// within 1e-5 of a standard error, or when no step helps.
IsingModel fit_exactly(const IsingTarget& target, Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include "analysis/ising/fit.h"

namespace abstrata {

/// Boltzmann learning in rounds, each followed by a check on fresh chains. It lengthens the
/// learning or the check until the fit converges or would pass `budget` (see `IsingEffort`), and
/// then returns the best fit, with at least `draws` rows, which is at most `ising_draws`. `target`
/// is that of `data`.
IsingFit fit_by_sampling(const IsingTarget& target, const BitMatrix& data,
                         std::optional<double> budget, size_t draws, RandomKey key,
                         Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include "analysis/ising/fit.h"

namespace abstrata {

/// New rows from a fit that has drawn some: exactly for a narrow model, else each from a chain of
/// its own that is annealed as in the check.
BitMatrix draw_ising(const IsingFit& fit, size_t rows, RandomKey key);

}  // namespace abstrata

#pragma once

#include <string>
#include <vector>

#include "plot/figure.h"
#include "quantities/eigenvalues.h"
#include "results/pool.h"

namespace abstrata {

/// The eigenvalues of an entry, as a density and by rank.
std::vector<Panel> eigenvalue_panels(const PooledEntry& entry, const Eigenvalues& stored,
                                     const std::string& title, bool of_covariance);

}  // namespace abstrata

#pragma once

#include "analysis/ising/fit.h"
#include "core/samples.h"
#include "plan/task.h"

namespace abstrata {

Cost ising_fit_cost(size_t rows, size_t units, const IsingOptions& options);

/// Of all that is measured of a finished fit.
Cost ising_measures_cost(const SampleFacts& facts, IsingFeatures features, size_t subsets);

Cost ising_size_cost(const SampleFacts& facts, const IsingOptions& options, size_t size,
                     size_t sets);

}  // namespace abstrata

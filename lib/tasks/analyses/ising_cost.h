#pragma once

#include <optional>

#include "core/samples.h"
#include "plan/task.h"

namespace abstrata {

Cost ising_cost(const SampleFacts& facts, std::optional<double> budget, size_t subsets,
                bool held_out);

}  // namespace abstrata

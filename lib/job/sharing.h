#pragma once

#include <vector>

#include "plan/shared_input.h"
#include "schedule/ranks.h"

namespace abstrata {

/// Gives every rank the inputs of rank 0. All ranks call it together.
void share_inputs(const Ranks& ranks, std::vector<SharedInput>& inputs);

}  // namespace abstrata

#pragma once

#include "analysis/hfm/gauge.h"
#include "analysis/hfm/states.h"
#include "core/checkpoint.h"

namespace abstrata {

/// Moves units to lower positions while that lowers the mean level, and returns that level.
///
/// This repairs the usual fault of a greedy order, which takes a unit that drops few rows before a
/// group of units that drop more, but all the same ones.
double improve_order(const IndexedStates& states, Gauge& gauge, Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include "core/bit_matrix.h"
#include "core/checkpoint.h"

namespace abstrata {

/// For each of the first `units` of a layer: the mean data row where the unit is on, less that
/// where it is off. 0 for a unit that never changes.
Matrix<float> unit_responses(const BitMatrix& states, const BitMatrix& data, size_t units,
                             Checkpoint& checkpoint);

}  // namespace abstrata

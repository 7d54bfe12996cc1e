#pragma once

#include <vector>

#include "core/bit_matrix.h"
#include "core/checkpoint.h"

namespace abstrata {

/// For each unit of one layer, its counterpart in another.
struct UnitMatching {
  std::vector<size_t> counterpart;
  std::vector<int> sign;  ///< -1 where the counterpart is on when the unit is off.
};

/// The one-to-one matching with the greatest sum of absolute correlations, between two equally
/// wide layers' states on the same rows.
UnitMatching match_units(const BitMatrix& first, const BitMatrix& second, Checkpoint& checkpoint);

/// The second layer's weights (inputs x units), in the order and signs of the first.
Matrix<float> matched_weights(const Matrix<float>& second, const UnitMatching& inputs,
                              const UnitMatching& units);

}  // namespace abstrata

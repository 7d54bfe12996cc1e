#pragma once

#include <vector>

#include "core/bit_matrix.h"
#include "core/checkpoint.h"
#include "core/random.h"

namespace abstrata {

/// Three columns, in rising order, that depend on each other more than any two of them do.
struct HiddenTriplet {
  size_t first = 0;
  size_t second = 0;
  size_t third = 0;
  double strength = 0;  ///< The mean product of their standard scores, without its sign.
};

/// Searches all triplets, on some of the rows, and returns the strongest that ends at each column,
/// by falling strength. Among many columns no gradient leads to them, since no pair shows them.
std::vector<HiddenTriplet> find_hidden_triplets(const BitMatrix& rows, RandomKey key,
                                                Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include <vector>

#include "core/random.h"

namespace abstrata {

/// Row numbers, each list in rising order.
struct RowSplit {
  std::vector<size_t> fitted;
  std::vector<size_t> held_out;  ///< A fifth of the rows, rounded down: none of fewer than five.
};

/// Sets aside a random fifth of the rows. Neighbouring rows of a `recording` resemble each other,
/// so its fifth is one stretch, at a random place.
RowSplit split_rows(size_t rows, bool recording, RandomKey key);

}  // namespace abstrata

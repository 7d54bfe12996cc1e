#pragma once

#include <vector>

#include "analysis/information.h"
#include "core/bit_matrix.h"
#include "core/random.h"

namespace abstrata {

/// A sample of binary states, in each of the forms that the gauge search reads.
struct IndexedStates {
  static IndexedStates from_rows(BitMatrix states);
  static IndexedStates from_columns(BitMatrix units);

  BitMatrix rows;
  BitMatrix columns;         ///< The transpose.
  std::vector<size_t> ones;  ///< In each column.
  DistinctRows distinct;
};

/// The sample with each column permuted on its own: the same units, made independent.
IndexedStates shuffle_columns(IndexedStates states, RandomKey key);

}  // namespace abstrata

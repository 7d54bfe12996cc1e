#pragma once

#include "core/bit_matrix.h"
#include "core/bit_slices.h"
#include "core/matrix.h"

namespace abstrata {

/// Entry (i, j) is the number of rows in which columns i and j are both 1. The matrix is symmetric,
/// and its diagonal counts the ones of each column. Uses threads.
Matrix<size_t> pair_counts(const BitSlices& slices);

inline Matrix<size_t> pair_counts(const BitMatrix& bits) { return pair_counts(sliced(bits)); }

}  // namespace abstrata

#pragma once

#include <cstdint>

#include "core/bit_matrix.h"
#include "core/matrix.h"

namespace abstrata {

/// Rows of bits in blocks of 64, so that one operation treats many rows: bit r of the word (b, c)
/// is column c of row 64 b + r. Rows that fill up the last block are 0.
using BitSlices = Matrix<uint64_t>;

BitSlices sliced(const BitMatrix& bits);

/// The first `rows` rows.
BitMatrix unsliced(const BitSlices& slices, size_t rows);

}  // namespace abstrata

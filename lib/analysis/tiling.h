#pragma once

#include "core/bit_matrix.h"
#include "core/random.h"

namespace abstrata {

/// Independent copies of `bits` side by side, so with the same structure for each unit in a wider
/// layer. Each copy has the rows in a random order or, for a `recording`, shifted in time.
BitMatrix tiled(const BitMatrix& bits, size_t copies, bool recording, RandomKey key);

}  // namespace abstrata

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/bit_matrix.h"

// A mask has a bit for each row of a sample, as has each column. The two are of one length.

namespace abstrata {

/// The number of rows of `mask` in which `column` is 1.
size_t count_masked(std::span<const uint64_t> mask, std::span<const uint64_t> column);

/// Leaves in `mask` only the rows in which `column` is `value`, and returns their number.
size_t narrow_mask(std::span<uint64_t> mask, std::span<const uint64_t> column, bool value);

/// The number of ones in each column among the `chosen` rows.
std::vector<size_t> ones_among(const BitMatrix& states, std::span<const size_t> chosen);

}  // namespace abstrata

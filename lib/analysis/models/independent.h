#pragma once

#include <vector>

#include "core/bit_matrix.h"

namespace abstrata {

/// -log2 of the probability of each row of `scored` under independent units with the means of
/// `fitted`, to which half a row of each value is added.
std::vector<double> independent_costs(const BitMatrix& fitted, const BitMatrix& scored);

/// The columns that hold both values.
std::vector<size_t> columns_that_vary(const BitMatrix& rows);

}  // namespace abstrata

#pragma once

#include <vector>

#include "core/checkpoint.h"
#include "core/matrix.h"

namespace abstrata {

/// In falling order, one for each row or column, whichever are fewer. They come from the products
/// of the matrix with itself, so each is right to about 1e-8 of the largest.
std::vector<double> singular_values(const Matrix<float>& matrix, Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include <vector>

#include "core/checkpoint.h"
#include "core/matrix.h"
#include "core/random.h"

namespace abstrata {

/// The top eigenvalue of the correlations of centred columns of variance about 1, after each column
/// is multiplied by a random sign in each of eight stretches of rows; for each of `count` draws.
/// A correlation that all stretches show is cut down first, so that it hides no weaker one.
///
/// Unlike shifts, this keeps the times at which all cells vary much or little. It misses drifts
/// that outlast a stretch, which shifts keep.
std::vector<double> flipped_top_eigenvalues(const Matrix<float>& columns, size_t count,
                                            RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata

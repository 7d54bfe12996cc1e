#pragma once

#include <span>
#include <vector>

#include "core/checkpoint.h"
#include "core/matrix.h"
#include "core/random.h"

namespace abstrata {

/// The top eigenvalue of the correlations of centred columns of variance about 1, after each column
/// is multiplied by a random sign in each of eight stretches of rows; once for each of
/// `shifted_tops`, which are those after circular shifts. A correlation that all stretches show is
/// cut down first, so that it hides no weaker one.
///
/// Unlike shifts, flips keep the times at which all cells vary much or little. But they cut drifts
/// short, so the tops are raised by as much as flips lower those of shifted columns.
std::vector<double> flipped_top_eigenvalues(const Matrix<float>& columns,
                                            std::span<const double> shifted_tops, RandomKey key,
                                            Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include "core/checkpoint.h"
#include "core/matrix.h"

namespace abstrata {

/// Independent component analysis of `sources`, whose columns are centred, uncorrelated and of
/// variance 1. Returns orthonormal rows along which they are most skewed to the right, as the
/// activity of an assembly is and a mixture of several is less.
Matrix<double> most_skewed_axes(const Matrix<double>& sources, Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include <span>
#include <vector>

#include "core/matrix.h"
#include "core/random.h"

namespace abstrata {

/// Scales `vector` to length 1, unless it is 0, and returns the length that it had.
double make_unit(std::span<double> vector);

/// Removes from `vector` its parts along the first `count` rows of `basis`, which are orthonormal.
void make_orthogonal(std::span<double> vector, const Matrix<double>& basis, size_t count);

/// Settles the sign of a component: its largest entry becomes positive.
void make_largest_positive(std::span<double> vector);

/// Uniform on the unit sphere.
std::vector<double> random_direction(size_t size, Random& random);

double squared_overlap(std::span<const double> left, std::span<const double> right);

}  // namespace abstrata

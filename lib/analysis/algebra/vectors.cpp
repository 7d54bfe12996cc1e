#include "analysis/algebra/vectors.h"

#include <algorithm>
#include <cmath>

#include "kernels/floats/dense.h"

namespace abstrata {

double make_unit(std::span<double> vector) {
  const double length = std::sqrt(dot_product(vector, vector));
  if (length == 0) return 0;
  const double factor = 1 / length;
  for (double& entry : vector) entry *= factor;
  return length;
}

void make_orthogonal(std::span<double> vector, const Matrix<double>& basis, size_t count) {
  // Latest first: those rows usually hold the most, and the rounding that they leave goes next.
  for (size_t row = count; row-- > 0;) {
    add_multiple(-dot_product(basis.row(row), vector), basis.row(row), vector);
  }
}

void make_largest_positive(std::span<double> vector) {
  if (*std::ranges::max_element(vector, {}, [](double x) { return std::abs(x); }) > 0) return;
  for (double& entry : vector) entry = 0 - entry;
}

std::vector<double> random_direction(size_t size, Random& random) {
  std::vector<double> direction(size);
  for (double& entry : direction) entry = random.normal();
  make_unit(direction);
  return direction;
}

double squared_overlap(std::span<const double> left, std::span<const double> right) {
  const double overlap = dot_product(left, right);
  return overlap * overlap;
}

}  // namespace abstrata

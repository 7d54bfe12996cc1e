#include "analysis/assemblies/ica.h"

#include <algorithm>
#include <cmath>

#include "analysis/algebra/eigenpairs.h"
#include "kernels/floats/dense.h"
#include "kernels/floats/matrix_product.h"

namespace abstrata {
namespace {

/// The orthogonal matrix nearest to A: (A A^T)^(-1/2) A.
Matrix<double> nearest_orthogonal(const Matrix<double>& matrix) {
  Matrix<double> square = product(matrix, flipped(matrix));
  Checkpoint unsaved;
  const Eigenpairs pairs = decompose_symmetric(square, square.rows, unsaved);
  Matrix<double> along = product(pairs.vectors, matrix);
  for (size_t k = 0; k < along.rows; ++k) {
    for (double& entry : along.row(k)) entry /= std::sqrt(std::max(pairs.values[k], 1e-12));
  }
  return product(flipped(pairs.vectors), along);
}

}  // namespace

// The symmetric fixed point of FastICA (Hyvarinen), with the cube as its contrast.
Matrix<double> most_skewed_axes(const Matrix<double>& sources, Checkpoint& checkpoint) {
  constexpr size_t most_steps = 300;
  Matrix<double> axes(sources.columns, sources.columns);
  for (size_t k = 0; k < axes.rows; ++k) axes(k, k) = 1;
  size_t steps = 0;
  const auto tracked = checkpoint.track("independent components", axes, steps);
  const Matrix<double> series = flipped(sources);
  while (steps < most_steps) {
    Matrix<double> squares = product(axes, series);
    for (double& value : squares.values) value *= value / static_cast<double>(sources.rows);
    Matrix<double> next = product(squares, sources);
    add_multiple(0.01, axes.values, next.values);  // An axis without skew stays where it is.
    next = nearest_orthogonal(next);
    const double moved = static_cast<double>(axes.rows) - dot_product(next.values, axes.values);
    axes = std::move(next);
    if (moved < 1e-10) break;
    ++steps;
    checkpoint.reach();
  }
  return axes;
}

}  // namespace abstrata

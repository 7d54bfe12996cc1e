#include "analysis/algebra/tridiagonal.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/algebra/vectors.h"
#include "core/error.h"

namespace abstrata {
namespace {

double largest_tridiagonal_entry(const Tridiagonal& matrix) {
  double largest = 0;
  for (const double entry : matrix.diagonal) largest = std::max(largest, std::abs(entry));
  for (const double entry : matrix.beside) largest = std::max(largest, std::abs(entry));
  return largest > 0 ? largest : 1;
}

/// Solves (matrix - shift) x = `vector` in place, by elimination with row exchanges. Pivots are
/// kept at least `least_pivot` from 0, since the system is singular on purpose.
void solve_shifted(const Tridiagonal& matrix, double shift, double least_pivot,
                   std::span<double> vector) {
  struct Equation {
    double first, second, third, target;
  };
  const size_t size = vector.size();
  const auto beside = [&](size_t i) { return i + 1 < size ? matrix.beside[i] : 0; };
  std::vector<Equation> upper(size);
  Equation held{matrix.diagonal[0] - shift, beside(0), 0, vector[0]};
  for (size_t i = 0; i < size; ++i) {
    Equation next{};
    if (i + 1 < size)
      next = {beside(i), matrix.diagonal[i + 1] - shift, beside(i + 1), vector[i + 1]};
    if (std::abs(next.first) > std::abs(held.first)) std::swap(held, next);
    held.first = std::copysign(std::max(std::abs(held.first), least_pivot), held.first);
    upper[i] = held;
    const double factor = next.first / held.first;
    held = {next.second - factor * held.second, next.third - factor * held.third, 0,
            next.target - factor * held.target};
  }
  double after = 0;
  double after_that = 0;
  for (size_t i = size; i-- > 0;) {
    const Equation& row = upper[i];
    vector[i] = (row.target - row.second * after - row.third * after_that) / row.first;
    after_that = std::exchange(after, vector[i]);
  }
}

}  // namespace

std::vector<double> tridiagonal_eigenvalues(const Tridiagonal& matrix) {
  // Eigen's test of convergence assumes entries of order 1. This solver multiplies no matrices, so
  // its results do not depend on Eigen's idea of the cache sizes.
  const double scale = largest_tridiagonal_entry(matrix);
  const auto scaled = [scale](const std::vector<double>& entries) -> Eigen::VectorXd {
    return Eigen::VectorXd::Map(entries.data(), std::ssize(entries)) / scale;
  };
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(scaled(matrix.diagonal), scaled(matrix.beside),
                                Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) fail("the eigenvalues did not converge");
  std::vector<double> eigenvalues(solver.eigenvalues().begin(), solver.eigenvalues().end());
  std::ranges::reverse(eigenvalues);
  for (double& eigenvalue : eigenvalues) eigenvalue *= scale;
  return eigenvalues;
}

void find_tridiagonal_eigenvector(const Tridiagonal& matrix, double eigenvalue, size_t index,
                                  Matrix<double>& vectors) {
  const double rounding =
      std::numeric_limits<double>::epsilon() * largest_tridiagonal_entry(matrix);
  // Inverse iteration. The shift stands clear of the rounding errors, so that all directions of a
  // repeated eigenvalue grow alike.
  const double shift = eigenvalue + 256 * rounding;
  Random random(RandomKey{}.with("eigenvector").with(index));
  const std::span<double> vector = vectors.row(index);
  for (double& entry : vector) entry = random.uniform() - 0.5;
  for (int iteration = 0; iteration < 4; ++iteration) {
    if (iteration < 3) solve_shifted(matrix, shift, rounding, vector);
    make_orthogonal(vector, vectors, index);
    make_unit(vector);
  }
}

}  // namespace abstrata

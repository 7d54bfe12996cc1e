#pragma once

#include <span>
#include <vector>

#include "core/matrix.h"

namespace abstrata {

/// A symmetric tridiagonal matrix. `beside[i]` joins i and i + 1.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;

  void serialise(auto& archive) { archive(diagonal, beside); }
};

/// In falling order.
std::vector<double> tridiagonal_eigenvalues(const Tridiagonal& matrix);

/// Sets row `index` of `vectors` to a unit eigenvector of `eigenvalue` that is orthogonal to the
/// rows before it, which are those of the larger eigenvalues.
void find_tridiagonal_eigenvector(const Tridiagonal& matrix, double eigenvalue, size_t index,
                                  Matrix<double>& vectors);

}  // namespace abstrata

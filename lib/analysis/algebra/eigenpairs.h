#pragma once

#include <vector>

#include "core/checkpoint.h"
#include "core/matrix.h"

namespace abstrata {

// Both functions take a symmetric matrix with entries of order 1, and read its lower triangle.
// They are written out, as are the products that feed them, because a library's solver can neither
// be resumed nor give the same bits on every CPU and number of threads.

struct Eigenpairs {
  std::vector<double> values;  ///< In falling order.
  Matrix<double> vectors;      ///< Unit rows, for the first values.

  void serialise(auto& archive) { archive(values, vectors); }
};

/// All eigenvalues, and the vectors of the `count` largest. `matrix` is used up; a resumed call
/// needs it as the interrupted one left it, so the caller tracks it.
Eigenpairs decompose_symmetric(Matrix<double>& matrix, size_t count, Checkpoint& checkpoint);

/// The largest eigenvalue alone, to the relative `tolerance`, and its vector, which has half as
/// many digits, by Lanczos's method.
Eigenpairs top_eigenpair(const Matrix<double>& matrix, Checkpoint& checkpoint,
                         double tolerance = 1e-10);

}  // namespace abstrata

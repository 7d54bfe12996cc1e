#pragma once

#include <cstddef>
#include <span>

#include "core/matrix.h"

namespace abstrata {

// Dense linear algebra whose sums have the same order at every vector width.

double dot_product(std::span<const double> left, std::span<const double> right);

/// `sum` += `factor` * `terms`.
void add_multiple(double factor, std::span<const double> terms, std::span<double> sum);

// These two take the leading entries of the rows from `first` on, and are up to twice as fast as
// the two above for one row after another, with the same bits.

/// `products[k]` = row (`first` + k) . `vector`.
void multiply_rows(const Matrix<double>& matrix, size_t first, std::span<const double> vector,
                   std::span<double> products);

/// `sum` += `factors[k]` * row (`first` + k), for each k.
void add_rows(std::span<const double> factors, const Matrix<double>& matrix, size_t first,
              std::span<double> sum);

/// `product` = A `vector`, where A is the leading block of a symmetric matrix, as large as the
/// vectors. Only the lower triangle is read.
void multiply_symmetric(const Matrix<double>& matrix, std::span<const double> vector,
                        std::span<double> product);

/// The same after A -= v w^T + w v^T, in one pass over memory.
void update_and_multiply_symmetric(Matrix<double>& matrix, std::span<const double> v,
                                   std::span<const double> w, std::span<const double> vector,
                                   std::span<double> product);

}  // namespace abstrata

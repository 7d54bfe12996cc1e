#pragma once

#include "analysis/scores/scaling.h"
#include "core/bit_slices.h"
#include "core/checkpoint.h"

namespace abstrata {

// Products of the scores Z, rows x kept columns. Samples in single precision are multiplied in it
// and summed in double, which leaves about 6 digits. Of a symmetric result, only the lower triangle
// is set.

/// Z^T Z / rows.
Matrix<double> column_products(const Samples& samples, const Scaling& scaling,
                               Checkpoint& checkpoint);

/// The same for `rows` rows of bits, given as slices of the kept columns alone.
Matrix<double> column_products(const BitSlices& kept, size_t rows, const Scaling& scaling,
                               Checkpoint& checkpoint);

/// The smaller of Z^T Z / rows and Z Z^T / rows. They have the same eigenvalues, but for zeros.
Matrix<double> smaller_products(const Samples& samples, const Scaling& scaling,
                                Checkpoint& checkpoint);

/// Sets the diagonal of Z^T Z / rows from the columns' variances. In single precision it holds most
/// of the rounding, which would decide between eigenvalues that are equal.
void make_diagonal_exact(Matrix<double>& products, const Scaling& scaling);

/// Calls `visit(row, scores)` for every row, on several threads, with a score for every column of
/// the samples. A visit makes about `passes` passes over them, and may change them.
void for_each_score_row(const Samples& samples, const Scaling& scaling, size_t passes,
                        Checkpoint& checkpoint,
                        const std::function<void(size_t, std::span<double>)>& visit);

/// Rows x `count`: the scores along the first rows of `components`, which have an entry for every
/// column of the samples.
Matrix<double> project_scores(const Samples& samples, const Scaling& scaling,
                              const Matrix<double>& components, size_t count,
                              Checkpoint& checkpoint);

/// `weights` Z, with an entry for every column of the samples.
Matrix<double> combine_scores(const Samples& samples, const Scaling& scaling,
                              const Matrix<double>& weights, Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include "analysis/spectrum/scaling.h"
#include "core/checkpoint.h"

namespace abstrata {

// Products of the scores Z, rows x kept columns. Samples in single precision are multiplied in it
// and summed in double, which leaves about 6 digits.

/// Z^T Z / rows.
Matrix<double> column_products(const Samples& samples, const Scaling& scaling,
                               Checkpoint& checkpoint);

/// The smaller of Z^T Z / rows and Z Z^T / rows. They have the same eigenvalues, but for zeros.
Matrix<double> smaller_products(const Samples& samples, const Scaling& scaling,
                                Checkpoint& checkpoint);

/// Rows x `count`: the scores along the first rows of `components`, which have an entry for every
/// column of the samples.
Matrix<double> project_scores(const Samples& samples, const Scaling& scaling,
                              const Matrix<double>& components, size_t count);

/// `weights` Z, with an entry for every column of the samples.
Matrix<double> combine_scores(const Samples& samples, const Scaling& scaling,
                              const Matrix<double>& weights);

}  // namespace abstrata

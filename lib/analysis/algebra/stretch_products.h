#pragma once

#include "analysis/algebra/outer_products.h"

namespace abstrata {

/// The mean outer product of `vectors` vectors, kept apart for `stretches` runs of them. The runs
/// are of equal length, but the first also takes what is left over. Each has a row,
/// with its term of entry (i, j), for j < i, at i (i - 1) / 2 + j.
Matrix<float> products_by_stretch(size_t size, size_t vectors, size_t stretches,
                                  const FillBlock<float>& fill, Checkpoint& checkpoint);

/// The lower triangle of that mean after entry i of the vectors in stretch k is multiplied by
/// `signs(k, i)`, with 1 on the diagonal. It costs next to nothing beside the products.
Matrix<double> products_under_signs(const Matrix<float>& terms, const Matrix<float>& signs);

}  // namespace abstrata

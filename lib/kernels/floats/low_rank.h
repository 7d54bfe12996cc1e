#pragma once

#include <span>

#include "core/bit_matrix.h"
#include "core/matrix.h"
#include "kernels/panels.h"

// Products with a few vectors. Sums have the same order, and so the same bits, at every vector
// width. The rows of `vectors` are padded to whole panels.

namespace abstrata {

/// The product of `bits` and `table`, which is one panel wide.
Matrix<float> selected_row_sums(const BitMatrix& bits, const Panels<float>& table);

/// Entry (r, k) is the product of row r of `terms` and row k of `vectors`, for the first `rows`.
Matrix<float> project_terms(const Panels<int16_t>& terms, size_t rows,
                            const Matrix<float>& vectors);

/// Sets row r of `result` to `scales[r]` x row r of `terms` + row r of `factors` x `vectors`. It is
/// rounded up or down, without bias over the rows, and held within +-`limit`.
void shift_terms(const Panels<int16_t>& terms, std::span<const float> scales,
                 const Matrix<float>& factors, const Matrix<float>& vectors, int limit,
                 Panels<int16_t>& result);

/// Row k is the sum over r of `factors`(r, k) x row r of `terms`, padded to whole panels. The
/// columns of `factors` are a multiple of `combined_together`.
constexpr size_t combined_together = 6;
Matrix<float> combine_terms(const Matrix<float>& factors, const Panels<int16_t>& terms);

}  // namespace abstrata

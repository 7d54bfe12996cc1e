#pragma once

#include <span>

#include "core/bit_matrix.h"
#include "kernels/fields/bernoulli.h"
#include "kernels/panels.h"

namespace abstrata {

/// For each row of `bits`, with x = `offset` + the rows of `table` that it selects: adds the sum of
/// ln(1 + exp(x)) over x's columns to that row's total. Each term is right to single precision.
void add_softplus_sums(const Panels<float>& table, std::span<const float> offset,
                       const BitMatrix& bits, std::span<double> totals);

/// The same for rows of 16-bit `fields`. Each term is right to 1e-3.
void add_softplus_sums(const Panels<int16_t>& fields, FieldScale scale, std::span<double> totals);

}  // namespace abstrata

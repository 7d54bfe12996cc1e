#pragma once

#include <span>

#include "core/bit_matrix.h"
#include "kernels/panels.h"

namespace abstrata {

/// The weight 1 in `blend`.
constexpr int whole_weight = 32768;

/// Writes `weight` x `fields` + (1 - `weight`) x `base`, whose one row serves all.
void blend(const Panels<int16_t>& fields, const Panels<int16_t>& base, int weight,
           Panels<int16_t>& blended);

/// Adds to each row's total `factor` times the sum of its `values` whose bits are set. If `values`
/// has one row, that serves all.
void add_selected(const Panels<int16_t>& values, const BitMatrix& bits, double factor,
                  std::span<double> totals);

}  // namespace abstrata

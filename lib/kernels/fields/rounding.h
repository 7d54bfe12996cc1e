#pragma once

#include "kernels/panels.h"

namespace abstrata {

/// For each column, the sum of its positive entries (row 0) and the size of the sum of its negative
/// ones (row 1). They stop at 65535, and so do not depend on the order of adding.
using SignedTotals = Panels<uint16_t>;

/// Where `round_panel` writes.
struct RoundedMatrix {
  Panels<int16_t>& straight;
  Panels<int16_t>& transposed;
  SignedTotals& straight_totals;    ///< Added to.
  SignedTotals& transposed_totals;  ///< Added to.
};

/// Rounds one panel of `values` x `factor` to the nearest 16-bit numbers. `values` has a multiple
/// of 32 rows, and the results have at least as many rows as their padded shape needs.
void round_panel(const Panels<float>& values, size_t panel, float factor, const RoundedMatrix& out);

}  // namespace abstrata

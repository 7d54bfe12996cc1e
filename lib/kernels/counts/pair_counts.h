#pragma once

#include "core/bit_matrix.h"
#include "core/bit_slices.h"
#include "core/matrix.h"

namespace abstrata {

/// Entry (i, j) is the number of rows in which columns i and j are both 1. The matrix is symmetric,
/// and its diagonal counts the ones of each column. Uses threads.
Matrix<size_t> pair_counts(const BitSlices& slices);

inline Matrix<size_t> pair_counts(const BitMatrix& bits) { return pair_counts(sliced(bits)); }

constexpr size_t pair_panel_width = 32;

/// Those counts come in panels, which threads can share.
inline size_t pair_panels(const BitSlices& slices) {
  return (slices.columns + pair_panel_width - 1) / pair_panel_width;
}

/// Entry (i, j) is the count of the columns i and `first` + j. Its rows end with the panel's last
/// column.
Matrix<uint64_t> panel_pair_counts(const BitSlices& slices, size_t first);

/// Calls `visit(i, j, count)` for each pair j <= i of one panel. The first panels are the most
/// work.
void visit_pair_panel(const BitSlices& slices, size_t panel, const auto& visit) {
  const size_t first = (pair_panels(slices) - 1 - panel) * pair_panel_width;
  const Matrix<uint64_t> counts = panel_pair_counts(slices, first);
  for (size_t i = first; i < counts.rows; ++i) {
    for (size_t j = 0; j <= i; ++j) visit(i, j, counts(j, i - first));
  }
}

}  // namespace abstrata

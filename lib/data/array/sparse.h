#pragma once

#include <cstdint>
#include <span>

#include "data/array/raw_array.h"

namespace abstrata {

/// Rows and columns count from 0.
struct SparseEntry {
  size_t row = 0;
  size_t column = 0;
  double value = 0;
};

// Both give values to a `matrix` whose origin and extents are set: 0 but for the entries. They
// refuse an entry that lies outside it or is given twice.

void fill_sparse(RawArray& matrix, std::span<const SparseEntry> entries);

/// The entries of column c are those from `starts[c]` up to `starts[c + 1]`.
void fill_sparse_columns(RawArray& matrix, std::span<const int64_t> starts,
                         std::span<const int64_t> rows, std::span<const double> values);

}  // namespace abstrata

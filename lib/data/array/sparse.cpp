#include "data/array/sparse.h"

#include <algorithm>

#include "core/error.h"
#include "system/memory.h"

namespace abstrata {
namespace {

template <class T>
void place_entries(RawArray& matrix, std::span<const SparseEntry> entries) {
  auto& values = matrix.values.emplace<std::vector<T>>();
  values.resize(checked_count(matrix));
  const size_t columns = matrix.columns();
  for (const auto& [row, column, value] : entries) {
    if (row >= matrix.rows() || column >= columns) {
      refuse("{} is damaged: it is {} x {}, and has an entry in row {}, column {}. Save it again.",
             matrix.origin, matrix.rows(), columns, row + 1, column + 1);
    }
    T& place = values[row * columns + column];
    if (place != 0) refuse("{} is given twice. Add up the two.", matrix.place(row, column));
    place = static_cast<T>(value);
  }
}

}  // namespace

void fill_sparse(RawArray& matrix, std::span<const SparseEntry> entries) {
  // A tiny file can claim any length, and each sample needs some words besides its values.
  require_memory(
      32.0 * static_cast<double>(std::ranges::max(matrix.extents)),
      fmt::format("reading {}, which is {} x {},", matrix.origin, matrix.rows(), matrix.columns()),
      "If that shape is wrong the file is damaged; if not, save a part of it.");
  if (std::ranges::all_of(entries, fits_byte, &SparseEntry::value)) {
    place_entries<uint8_t>(matrix, entries);
  } else {
    place_entries<double>(matrix, entries);
  }
}

void fill_sparse_columns(RawArray& matrix, std::span<const int64_t> starts,
                         std::span<const int64_t> rows, std::span<const double> values) {
  if (starts.size() != matrix.columns() + 1 || starts[0] != 0 || !std::ranges::is_sorted(starts) ||
      static_cast<size_t>(starts.back()) > std::min(rows.size(), values.size())) {
    refuse("{} is damaged: its columns do not fit its entries. Save it again.", matrix.origin);
  }
  std::vector<SparseEntry> entries;
  for (size_t column = 0; column + 1 < starts.size(); ++column) {
    for (int64_t i = starts[column]; i < starts[column + 1]; ++i) {
      entries.push_back({static_cast<size_t>(rows[i]), column, values[i]});
    }
  }
  fill_sparse(matrix, entries);
}

}  // namespace abstrata

#pragma once

#include <vector>

#include "core/bit_matrix.h"
#include "kernels/fields/bernoulli.h"

namespace abstrata {

/// Rows of 16-bit numbers that bits select, and an offset that every sum starts from.
struct RowTable {
  RowTable(size_t row_count, size_t columns);

  /// Call after changing `rows` or `offset`.
  void prepare();

  void serialise(auto& archive) { archive(rows, offset, subsets); }

  Panels<int16_t> rows;  ///< Followed by zero rows: up to a multiple of 32, and one more.
  Panels<int16_t> offset;
  Panels<int16_t> subsets;  ///< Sums of each four rows' subsets; empty unless the table is small.
};

/// The product of a bit matrix and a table, kept up to date as the bits change. Sums wrap around,
/// so each is exact if its final value fits 16 bits.
struct RowSums {
  RowSums(const RowTable& table, const BitMatrix& bits);

  /// Sets `sums`. With a large table it costs in proportion to the bits that changed since the last
  /// call, unless `forget` came between.
  const Panels<int16_t>& update(const RowTable& table, const BitMatrix& bits);

  /// `update`, and then `draw_bits` from the sums. Done together, the draws' arithmetic fills the
  /// time that the sums wait for memory.
  void draw(const RowTable& table, const BitMatrix& bits, FieldScale scale,
            std::span<RandomLanes> streams, BitMatrix& drawn);

  /// Call when the table has changed.
  void forget() { current = false; }

  Panels<int16_t> sums;
  BitMatrix counted;  ///< The bits that `sums` are for.
  bool current = false;
  Matrix<uint16_t> changes;  ///< For each row of bits, the table rows to add, then to subtract.
  std::vector<size_t> change_counts;
};

}  // namespace abstrata

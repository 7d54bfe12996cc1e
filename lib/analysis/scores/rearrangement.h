#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "analysis/scores/scaling.h"
#include "core/bit_slices.h"
#include "core/checkpoint.h"
#include "core/random.h"

namespace abstrata {

/// How each column is rearranged, on its own, to remove what it shares with the others. In one
/// draw, column c of the samples uses `key.with(c)`.
enum class Rearrangement {
  shuffle,
  circular_shift,  ///< Keeps each column's own course in time.
};

/// How far a circular shift moves a column of `size` entries towards its start.
size_t circular_shift_of(size_t size, RandomKey column_key);

/// Copies `count` entries, from `first` on and round the end, to places `step` apart.
template <class T>
void copy_circularly(std::span<const float> column, size_t first, size_t count, T* to,
                     size_t step) {
  first %= column.size();
  const size_t before_end = std::min(count, column.size() - first);
  // Callers take a stretch from each of more columns than the CPU follows, so ask for the next.
  for (size_t i = first + count; i < std::min(first + 2 * count, column.size()); i += 16) {
    __builtin_prefetch(&column[i], 0, 1);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < before_end; ++i) to[i * step] = column[first + i];
  for (size_t i = before_end; i < count; ++i) to[i * step] = column[i - before_end];
}

void rearrange_scores(std::span<const float> column, Rearrangement rearrangement,
                      RandomKey column_key, std::span<float> rearranged);

/// Bit i of `rotated` becomes bit (i + `shift`) % `size` of `words`.
void rotate_bits(std::span<const uint64_t> words, size_t size, size_t shift,
                 std::span<uint64_t> rotated);

/// `column` holds `size` bits.
void rearrange_bits(std::span<const uint64_t> column, size_t size, Rearrangement rearrangement,
                    RandomKey column_key, std::span<uint64_t> rearranged);

/// Writes the bits of one column. Several calls may run at once.
using FillColumn = std::function<void(size_t column, std::span<uint64_t>)>;

BitSlices slices_of_columns(size_t rows, size_t columns, const FillColumn& fill,
                            Checkpoint& checkpoint);

/// The scores of each column, in single precision. Columns are allocated one by one, so that a
/// stop need not wait for a huge matrix's pages.
using ScoreColumns = std::vector<std::vector<float>>;

/// A constant column is left empty.
ScoreColumns score_columns(const Samples& samples, const Scaling& scaling, Checkpoint& checkpoint);

}  // namespace abstrata

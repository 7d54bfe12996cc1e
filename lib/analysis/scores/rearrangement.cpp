#include "analysis/scores/rearrangement.h"

#include <algorithm>

#include "analysis/random_ones.h"
#include "analysis/scores/long_work.h"

namespace abstrata {

size_t circular_shift_of(size_t size, RandomKey column_key) {
  return Random(column_key).below(size);
}

void rearrange_scores(std::span<const float> column, Rearrangement rearrangement,
                      RandomKey column_key, std::span<float> rearranged) {
  const bool shuffled = rearrangement == Rearrangement::shuffle;
  const size_t shift = shuffled ? 0 : circular_shift_of(column.size(), column_key);
  std::ranges::rotate_copy(column, column.begin() + shift, rearranged.begin());
  if (shuffled) Random(column_key).shuffle(rearranged);
}

void rotate_bits(std::span<const uint64_t> words, size_t size, size_t shift,
                 std::span<uint64_t> rotated) {
  const auto word_at = [&](size_t position) -> uint64_t {
    const size_t word = position / 64;
    const size_t bit = position % 64;
    const uint64_t above = bit != 0 && word + 1 < words.size() ? words[word + 1] << (64 - bit) : 0;
    return (words[word] >> bit) | above;
  };
  size_t position = shift;
  for (uint64_t& word : rotated) {
    if (position >= size) position -= size;
    word = word_at(position);
    if (size - position < 64) word |= words[0] << (size - position);
    position += 64;
  }
  if (size % 64 != 0) rotated.back() &= (uint64_t{1} << (size % 64)) - 1;
}

void rearrange_bits(std::span<const uint64_t> column, size_t size, Rearrangement rearrangement,
                    RandomKey column_key, std::span<uint64_t> rearranged) {
  if (rearrangement == Rearrangement::shuffle) {
    Random random(column_key);
    place_ones_at_random(rearranged, size, count_ones(column), random);
  } else {
    rotate_bits(column, size, circular_shift_of(size, column_key), rearranged);
  }
}

BitSlices slices_of_columns(size_t rows, size_t columns, const FillColumn& fill,
                            Checkpoint& checkpoint) {
  constexpr size_t strip = 8;  // A cache line of the slices.
  const size_t blocks = words_for(rows);
  BitSlices slices(blocks, columns);
  const auto fill_strip = [&, blocks](size_t index) {
    const size_t first = index * strip;
    const size_t count = std::min(strip, columns - first);
    Matrix<uint64_t> filled(count, blocks);
    for (size_t i = 0; i < count; ++i) fill(first + i, filled.row(i));
    for (size_t block = 0; block < blocks; ++block) {
      uint64_t* const words = &slices(block, first);
      for (size_t i = 0; i < count; ++i) words[i] = filled.values[i * blocks + block];
    }
  };
  parallel_for_heeding_stop(columns * (100 + 4 * blocks), (columns + strip - 1) / strip, checkpoint,
                            fill_strip);
  return slices;
}

ScoreColumns score_columns(const Samples& samples, const Scaling& scaling, Checkpoint& checkpoint) {
  constexpr size_t height = 64;
  constexpr size_t width = 240;  // No power of two, whose rows would share cache sets.
  const size_t rows = row_count(samples);
  ScoreColumns columns(column_count(samples));
  const size_t nanoseconds = 2 * rows * columns.size();
  parallel_for_heeding_stop(nanoseconds, scaling.kept.size(), checkpoint,
                            [&](size_t i) { columns[scaling.kept[i]].resize(rows); });
  const size_t across = (columns.size() + width - 1) / width;
  const auto fill_tile = [&](size_t index) {
    const size_t top = index / across * height;
    const size_t first = index % across * width;
    Matrix<double> tile(std::min(height, rows - top), std::min(width, columns.size() - first));
    for (size_t i = 0; i < tile.rows; ++i) {
      score_row<double>(samples, scaling, top + i, first, tile.row(i));
    }
    for (size_t j = 0; j < tile.columns; ++j) {
      std::vector<float>& column = columns[first + j];
      if (column.empty()) continue;
      for (size_t i = 0; i < tile.rows; ++i) column[top + i] = static_cast<float>(tile(i, j));
    }
  };
  parallel_for_heeding_stop(nanoseconds, (rows + height - 1) / height * across, checkpoint,
                            fill_tile);
  return columns;
}

}  // namespace abstrata

#include "core/bit_matrix.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/error.h"

namespace abstrata {
namespace {

uint64_t reverse_within_bytes(uint64_t word) {
  word = ((word >> 4) & 0x0f0f0f0f0f0f0f0f) | ((word & 0x0f0f0f0f0f0f0f0f) << 4);
  word = ((word >> 2) & 0x3333333333333333) | ((word & 0x3333333333333333) << 2);
  return ((word >> 1) & 0x5555555555555555) | ((word & 0x5555555555555555) << 1);
}

/// Copies a word's bytes, lowest first, or as many of them as there is `room` for.
void copy_word(void* target, const void* source, ptrdiff_t room) {
  static_assert(std::endian::native == std::endian::little);
  if (room >= 8) {
    std::memcpy(target, source, 8);
  } else {
    std::memcpy(target, source, static_cast<size_t>(room));
  }
}

/// Transposes `Blocks` blocks of 64 x 64 bits. Row r of block b is `words[r * Blocks + b]`, so that
/// the inner loop is a plain run which the compiler vectorises.
template <size_t Blocks, size_t Half = 32>
void transpose_blocks(uint64_t* words) {
  constexpr uint64_t low_halves = ~uint64_t{0} / ((uint64_t{1} << Half) + 1);
  constexpr size_t run = Half * Blocks;
  for (uint64_t* upper = words; upper != words + 64 * Blocks; upper += 2 * run) {
#pragma GCC unroll 8
    for (size_t i = 0; i < run; ++i) {
      const uint64_t differing = ((upper[i] >> Half) ^ upper[i + run]) & low_halves;
      upper[i] ^= differing << Half;
      upper[i + run] ^= differing;
    }
  }
  if constexpr (Half > 1) transpose_blocks<Blocks, Half / 2>(words);
}

/// `transpose_block` for up to `64 * Blocks` rows. Each column takes `Blocks` adjacent words.
template <size_t Blocks>
void transpose_tile(SpacedWords<const uint64_t> rows, SpacedWords<uint64_t> columns) {
  std::array<uint64_t, 64 * Blocks> tile{};
  for (size_t i = 0; i < rows.count; ++i)
    tile[i % 64 * Blocks + i / 64] = rows.first[i * rows.step];
  transpose_blocks<Blocks>(tile.data());
  for (size_t i = 0; i < columns.count; ++i) {
    std::copy_n(&tile[i * Blocks], Blocks, columns.first + i * columns.step);
  }
}

/// Transposes the `64 * Blocks` rows from `first_row` on, or as many as there are.
template <size_t Blocks>
void transpose_band(const BitMatrix& bits, size_t first_row, BitMatrix& result) {
  const size_t height = std::min(64 * Blocks, bits.rows() - first_row);
  for (size_t word = 0; word < bits.words_per_row(); ++word) {
    const size_t width = std::min<size_t>(64, bits.columns() - word * 64);
    transpose_tile<Blocks>({&bits.row(first_row)[word], bits.words_per_row(), height},
                           {&result.row(word * 64)[first_row / 64], result.words_per_row(), width});
  }
}

}  // namespace

void transpose_block(SpacedWords<const uint64_t> rows, SpacedWords<uint64_t> columns) {
  transpose_tile<1>(rows, columns);
}

BitMatrix transposed(const BitMatrix& bits) {
  constexpr size_t cache_line_words = 8;
  BitMatrix result(bits.columns(), bits.rows());
  size_t row = 0;
  for (; row + 64 * cache_line_words <= bits.rows(); row += 64 * cache_line_words) {
    transpose_band<cache_line_words>(bits, row, result);
  }
  for (; row < bits.rows(); row += 64) transpose_band<1>(bits, row, result);
  return result;
}

BitMatrix select_rows(const BitMatrix& bits, std::span<const size_t> rows) {
  BitMatrix result(rows.size(), bits.columns());
  for (size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(bits.row(rows[i]), result.row(i).begin());
  }
  return result;
}

BitMatrix select_columns(const BitMatrix& bits, std::span<const size_t> columns) {
  return transposed(select_rows(transposed(bits), columns));
}

// The baseline of x86-64 has no instruction for this.
#ifdef __x86_64__
[[gnu::target_clones("popcnt", "default")]]
#endif
size_t
count_ones(std::span<const uint64_t> words) {
  size_t count = 0;
  for (const uint64_t word : words) count += static_cast<size_t>(std::popcount(word));
  return count;
}

std::vector<size_t> column_counts(const BitMatrix& bits) {
  // In stretches of rows, so as not to hold a data set twice.
  constexpr size_t stretch = 1 << 14;
  std::vector<size_t> counts(bits.columns());
  for (size_t first = 0; first < bits.rows(); first += stretch) {
    BitMatrix rows(std::min(stretch, bits.rows() - first), bits.columns());
    std::copy_n(bits.row(first).data(), rows.words().size(), rows.words().begin());
    const BitMatrix columns = transposed(rows);
    for (size_t i = 0; i < counts.size(); ++i) counts[i] += count_ones(columns.row(i));
  }
  return counts;
}

// Both move whole words, though a row's last may reach into the next row of bytes: that row is
// written afterwards, or masked off.

Matrix<uint8_t> pack_bytes(const BitMatrix& bits) {
  Matrix<uint8_t> bytes(bits.rows(), bytes_for(bits.columns()));
  const uint8_t* const end = bytes.values.data() + bytes.values.size();
  for (size_t row = 0; row < bytes.rows; ++row) {
    uint8_t* next = bytes.row(row).data();
    for (const uint64_t word : bits.row(row)) {
      const uint64_t reversed = reverse_within_bytes(word);
      copy_word(next, &reversed, end - next);
      next += sizeof word;
    }
  }
  return bytes;
}

BitMatrix unpack_bytes(const Matrix<uint8_t>& bytes, size_t columns) {
  if (bytes.columns != bytes_for(columns)) {
    fail("{} bytes a row cannot be {} packed columns", bytes.columns, columns);
  }
  BitMatrix bits(bytes.rows, columns);
  const uint8_t* const end = bytes.values.data() + bytes.values.size();
  for (size_t row = 0; row < bytes.rows; ++row) {
    const std::span<uint64_t> words = bits.row(row);
    const uint8_t* next = bytes.row(row).data();
    for (uint64_t& word : words) {
      copy_word(&word, next, end - next);
      word = reverse_within_bytes(word);
      next += sizeof word;
    }
    if (columns % 64 != 0) words.back() &= (uint64_t{1} << (columns % 64)) - 1;
  }
  return bits;
}

}  // namespace abstrata

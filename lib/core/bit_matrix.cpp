#include "core/bit_matrix.h"

#include <algorithm>
#include <array>

#include "core/error.h"

namespace abstrata {
namespace {

uint64_t reverse_within_bytes(uint64_t word) {
  word = ((word >> 4) & 0x0f0f0f0f0f0f0f0f) | ((word & 0x0f0f0f0f0f0f0f0f) << 4);
  word = ((word >> 2) & 0x3333333333333333) | ((word & 0x3333333333333333) << 2);
  return ((word >> 1) & 0x5555555555555555) | ((word & 0x5555555555555555) << 1);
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

/// Transposes the `64 * Blocks` rows from `first_row` on, or as many as there are.
template <size_t Blocks>
void transpose_band(const BitMatrix& bits, size_t first_row, BitMatrix& result) {
  const size_t height = std::min(64 * Blocks, bits.rows() - first_row);
  const size_t stride = bits.words_per_row();
  for (size_t word = 0; word < stride; ++word) {
    std::array<uint64_t, 64 * Blocks> band{};
    const uint64_t* const source = &bits.row(first_row)[word];
    for (size_t i = 0; i < height; ++i) band[i % 64 * Blocks + i / 64] = source[i * stride];
    transpose_blocks<Blocks>(band.data());
    const size_t width = std::min<size_t>(64, bits.columns() - word * 64);
    for (size_t i = 0; i < width; ++i) {
      std::copy_n(&band[i * Blocks], Blocks, &result.row(word * 64 + i)[first_row / 64]);
    }
  }
}

}  // namespace

void transpose_block(std::span<uint64_t, 64> block) { transpose_blocks<1>(block.data()); }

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

size_t count_ones(std::span<const uint64_t> words) {
  size_t count = 0;
  for (const uint64_t word : words) count += static_cast<size_t>(std::popcount(word));
  return count;
}

std::vector<size_t> column_counts(const BitMatrix& bits) {
  const BitMatrix columns = transposed(bits);
  std::vector<size_t> counts(bits.columns());
  for (size_t i = 0; i < counts.size(); ++i) counts[i] = count_ones(columns.row(i));
  return counts;
}

Matrix<uint8_t> pack_bytes(const BitMatrix& bits) {
  Matrix<uint8_t> bytes(bits.rows(), bytes_for(bits.columns()));
  for (size_t row = 0; row < bytes.rows; ++row) {
    for (size_t byte = 0; byte < bytes.columns; ++byte) {
      const uint64_t word = reverse_within_bytes(bits.row(row)[byte / 8]);
      bytes(row, byte) = static_cast<uint8_t>(word >> (8 * (byte % 8)));
    }
  }
  return bytes;
}

BitMatrix unpack_bytes(const Matrix<uint8_t>& bytes, size_t columns) {
  if (bytes.columns != bytes_for(columns)) {
    fail("{} bytes a row cannot be {} packed columns", bytes.columns, columns);
  }
  BitMatrix bits(bytes.rows, columns);
  for (size_t row = 0; row < bytes.rows; ++row) {
    const std::span<uint64_t> words = bits.row(row);
    for (size_t byte = 0; byte < bytes.columns; ++byte) {
      words[byte / 8] |= uint64_t{bytes(row, byte)} << (8 * (byte % 8));
    }
    for (uint64_t& word : words) word = reverse_within_bytes(word);
    if (columns % 64 != 0) words.back() &= (uint64_t{1} << (columns % 64)) - 1;
  }
  return bits;
}

}  // namespace abstrata

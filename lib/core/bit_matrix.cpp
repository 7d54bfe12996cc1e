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

}  // namespace

void transpose_block(std::span<uint64_t, 64> block) {
  uint64_t low_half = 0x00000000ffffffff;
#pragma GCC unroll 6
  for (size_t half = 32; half != 0; half /= 2) {
    for (size_t start = 0; start < 64; start += 2 * half) {
      for (size_t row = start; row < start + half; ++row) {
        const uint64_t differing = ((block[row] >> half) ^ block[row + half]) & low_half;
        block[row] ^= differing << half;
        block[row + half] ^= differing;
      }
    }
    low_half ^= low_half << (half / 2);
  }
}

BitMatrix transposed(const BitMatrix& bits) {
  BitMatrix result(bits.columns(), bits.rows());
  for (size_t first_row = 0; first_row < bits.rows(); first_row += 64) {
    const size_t height = std::min<size_t>(64, bits.rows() - first_row);
    for (size_t word = 0; word < bits.words_per_row(); ++word) {
      std::array<uint64_t, 64> block{};
      for (size_t i = 0; i < height; ++i) block[i] = bits.row(first_row + i)[word];
      transpose_block(block);
      const size_t width = std::min<size_t>(64, bits.columns() - word * 64);
      for (size_t i = 0; i < width; ++i) result.row(word * 64 + i)[first_row / 64] = block[i];
    }
  }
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

#include "core/bit_slices.h"

#include <algorithm>
#include <array>

namespace abstrata {

BitSlices sliced(const BitMatrix& bits) {
  BitSlices slices(words_for(bits.rows()), bits.columns());
  for (size_t block = 0; block < slices.rows; ++block) {
    const size_t height = std::min<size_t>(64, bits.rows() - 64 * block);
    for (size_t word = 0; word < bits.words_per_row(); ++word) {
      std::array<uint64_t, 64> square{};
      for (size_t i = 0; i < height; ++i) square[i] = bits.row(64 * block + i)[word];
      transpose_block(square);
      const size_t width = std::min<size_t>(64, bits.columns() - 64 * word);
      std::copy_n(square.begin(), width, &slices(block, 64 * word));
    }
  }
  return slices;
}

BitMatrix unsliced(const BitSlices& slices, size_t rows) {
  BitMatrix bits(rows, slices.columns);
  for (size_t block = 0; block < words_for(rows); ++block) {
    const size_t height = std::min<size_t>(64, rows - 64 * block);
    for (size_t word = 0; word < bits.words_per_row(); ++word) {
      std::array<uint64_t, 64> square{};
      const size_t width = std::min<size_t>(64, bits.columns() - 64 * word);
      std::copy_n(&slices(block, 64 * word), width, square.begin());
      transpose_block(square);
      for (size_t i = 0; i < height; ++i) bits.row(64 * block + i)[word] = square[i];
    }
  }
  return bits;
}

}  // namespace abstrata

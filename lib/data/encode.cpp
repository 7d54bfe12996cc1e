#include "data/encode.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "core/error.h"
#include "core/memory.h"
#include "core/threads.h"

namespace abstrata {
namespace {

/// Calls `store(row, values)` for each row, from several threads.
void for_each_row_read(size_t rows, size_t columns, const RowReader& read_row,
                       const std::function<void(size_t, std::span<double>)>& store) {
  constexpr size_t block = 256;
  parallel_for((rows + block - 1) / block, [&](size_t index) {
    std::vector<double> values(columns);
    for (size_t row = index * block; row < std::min(rows, (index + 1) * block); ++row) {
      read_row(row, values);
      store(row, values);
    }
  });
}

template <class T>
Matrix<T> collect_reals(size_t rows, size_t columns, const RowReader& read_row) {
  Matrix<T> matrix(rows, columns);
  for_each_row_read(rows, columns, read_row, [&](size_t row, std::span<double> values) {
    std::ranges::copy(values, matrix.row(row).begin());
  });
  return matrix;
}

void pack_row(std::span<uint64_t> words, size_t columns, auto&& is_one) {
  for (size_t word = 0; word < words.size(); ++word) {
    uint64_t bits = 0;
    for (size_t column = std::min(columns, 64 * word + 64); column-- > 64 * word;) {
      bits = 2 * bits + uint64_t{is_one(column)};
    }
    words[word] = bits;
  }
}

/// Whether all columns have one threshold, which lies among the values of type T.
template <class T>
bool cuts_evenly(const Coding& coding) {
  return !coding.thresholds.empty() && coding.thresholds[0] >= std::numeric_limits<T>::min() &&
         coding.thresholds[0] <= std::numeric_limits<T>::max() &&
         std::ranges::adjacent_find(coding.thresholds, std::not_equal_to()) ==
             coding.thresholds.end();
}

template <class T>
BitMatrix cut_bytes(const std::vector<T>& bytes, std::span<const size_t> rows,
                    const Coding& coding) {
  static_assert(std::endian::native == std::endian::little);
  const size_t columns = coding.thresholds.size();
  const auto threshold = static_cast<T>(std::floor(coding.thresholds[0]));
  BitMatrix bits(rows.size(), columns);
  std::vector<uint8_t> buffer(64 * bits.words_per_row());
  uint8_t* const ones = buffer.data();
  for (size_t row = 0; row < rows.size(); ++row) {
    const T* const values = &bytes[rows[row] * columns];
#pragma omp simd
    for (size_t i = 0; i < columns; ++i) ones[i] = values[i] > threshold ? 1 : 0;
    auto* const packed = reinterpret_cast<uint8_t*>(bits.row(row).data());
    for (size_t byte = 0; byte < bytes_for(columns); ++byte) {
      // The product gathers the low bits of eight bytes in its top byte.
      uint64_t eight = 0;
      std::memcpy(&eight, ones + 8 * byte, sizeof eight);
      packed[byte] = static_cast<uint8_t>((eight * 0x0102040810204080) >> 56);
    }
  }
  return bits;
}

}  // namespace

Samples encode(size_t rows, size_t columns, const RowReader& read_row, const Coding& coding,
               RandomKey key) {
  const bool real = coding.kind == Coding::Kind::real;
  const size_t row_bytes = real ? columns * (coding.fits_float ? 4 : 8) : words_for(columns) * 8;
  require_memory(static_cast<double>(rows) * static_cast<double>(row_bytes),
                 fmt::format("a data set of {} rows and {} columns", rows, columns),
                 "Use fewer `rows`.");
  if (real && coding.fits_float) return collect_reals<float>(rows, columns, read_row);
  if (real) return collect_reals<double>(rows, columns, read_row);
  BitMatrix bits(rows, columns);
  for_each_row_read(rows, columns, read_row, [&](size_t row, std::span<double> values) {
    if (coding.kind == Coding::Kind::random) {
      Random random(key.with(row));
      pack_row(bits.row(row), columns,
               [&](size_t column) { return random.uniform() * coding.certain < values[column]; });
    } else {
      pack_row(bits.row(row), columns,
               [&](size_t column) { return values[column] > coding.thresholds[column]; });
    }
  });
  return bits;
}

Samples encode(const RawArray& array, std::span<const size_t> rows, const Coding& coding,
               RandomKey key) {
  const auto* const unsigned_bytes = std::get_if<std::vector<uint8_t>>(&array.values);
  const auto* const signed_bytes = std::get_if<std::vector<int8_t>>(&array.values);
  if (unsigned_bytes != nullptr && cuts_evenly<uint8_t>(coding))
    return cut_bytes(*unsigned_bytes, rows, coding);
  if (signed_bytes != nullptr && cuts_evenly<int8_t>(coding))
    return cut_bytes(*signed_bytes, rows, coding);
  const auto read_row = [&](size_t row, std::span<double> into) {
    array.copy_row(rows[row], into);
  };
  return encode(rows.size(), array.columns(), read_row, coding, key);
}

Samples encode(const RawArray& array, const Coding& coding) {
  std::vector<size_t> rows(array.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return encode(array, rows, coding,
                coding.kind == Coding::Kind::random ? array.digest() : RandomKey{});
}

}  // namespace abstrata

#include "data/prepare/encode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "core/error.h"
#include "kernels/counts/number_scans.h"
#include "system/memory.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// Calls `work(first, count)` for stretches of rows, from several threads.
void for_each_stretch(size_t rows, size_t columns,
                      const std::function<void(size_t, size_t)>& work) {
  const size_t length = 1 + (1 << 18) / columns;
  parallel_for((rows + length - 1) / length, [&](size_t index) {
    work(index * length, std::min(length, rows - index * length));
  });
}

/// Calls `store(row, values)` for each row, from several threads.
void for_each_row_read(size_t rows, size_t columns, const RowReader& read_row,
                       const std::function<void(size_t, std::span<double>)>& store) {
  for_each_stretch(rows, columns, [&](size_t first, size_t count) {
    std::vector<double> values(columns);
    for (size_t row = first; row < first + count; ++row) {
      read_row(row, values);
      store(row, values);
    }
  });
}

void require_room(size_t rows, size_t columns, size_t row_bytes) {
  require_memory(static_cast<double>(rows) * static_cast<double>(row_bytes),
                 fmt::format("a data set of {} rows and {} columns", rows, columns),
                 "Use fewer `rows`.");
}

BitMatrix room_for_bits(size_t rows, size_t columns) {
  require_room(rows, columns, 8 * words_for(columns));
  return {rows, columns};
}

template <class T>
Matrix<T> room_for_reals(size_t rows, size_t columns) {
  require_room(rows, columns, sizeof(T) * columns);
  return {rows, columns};
}

template <class T>
Matrix<T> collect_reals(size_t rows, size_t columns, const RowReader& read_row) {
  Matrix<T> matrix = room_for_reals<T>(rows, columns);
  for_each_row_read(rows, columns, read_row, [&](size_t row, std::span<double> values) {
    const double* const from = values.data();
    T* const to = matrix.row(row).data();
#pragma omp simd
    for (size_t i = 0; i < columns; ++i) to[i] = static_cast<T>(from[i]);
  });
  return matrix;
}

void draw_bits(std::span<const double> values, double certain, Random random,
               std::span<uint64_t> words) {
  for (size_t word = 0; word < words.size(); ++word) {
    uint64_t bits = 0;
    for (size_t column = std::min(values.size(), 64 * word + 64); column-- > 64 * word;) {
      bits = 2 * bits + uint64_t{random.uniform() * certain < values[column]};
    }
    words[word] = bits;
  }
}

/// The greatest T that is not above `threshold`, so that both cut values of type T alike.
template <class T>
std::optional<T> threshold_as(double threshold) {
  constexpr T lowest = std::numeric_limits<T>::lowest();
  // Larger integers are rounded on their way to a double, and are compared as that.
  if (threshold < lowest || std::abs(threshold) >= 0x1p53 ||
      threshold > static_cast<double>(std::numeric_limits<T>::max())) {
    return {};
  }
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(std::floor(threshold));
  } else {
    const auto nearest = static_cast<T>(threshold);
    return nearest > threshold ? std::nextafter(nearest, lowest) : nearest;
  }
}

/// Cuts the values in their own type, unless a threshold lies outside it.
template <class T>
std::optional<BitMatrix> cut_as_stored(const std::vector<T>& values, std::span<const size_t> rows,
                                       const Coding& coding) {
  std::vector<T> thresholds;
  for (const double wide : coding.thresholds) {
    const std::optional<T> threshold = threshold_as<T>(wide);
    if (!threshold) return {};
    thresholds.push_back(*threshold);
  }
  BitMatrix bits = room_for_bits(rows.size(), thresholds.size());
  for_each_stretch(rows.size(), thresholds.size(), [&](size_t first, size_t count) {
    cut_rows(MatrixToCut<T>{values, thresholds}, rows.subspan(first, count),
             bits.row(first).data());
  });
  return bits;
}

}  // namespace

Samples encode(size_t rows, size_t columns, const RowReader& read_row, const Coding& coding,
               RandomKey key) {
  if (coding.kind == Coding::Kind::real) {
    if (coding.fits_float) return collect_reals<float>(rows, columns, read_row);
    return collect_reals<double>(rows, columns, read_row);
  }
  BitMatrix bits = room_for_bits(rows, columns);
  for_each_row_read(rows, columns, read_row, [&](size_t row, std::span<double> values) {
    if (coding.kind == Coding::Kind::random) {
      draw_bits(values, coding.certain, Random(key.with(row)), bits.row(row));
    } else {
      cut_rows(MatrixToCut<double>{values, std::span(coding.thresholds).first(columns)},
               std::array<size_t, 1>{0}, bits.row(row).data());
    }
  });
  return bits;
}

Samples encode(const RawArray& array, std::span<const size_t> rows, const Coding& coding,
               RandomKey key) {
  if (!coding.thresholds.empty()) {
    std::optional<BitMatrix> bits = std::visit(
        [&](const auto& values) { return cut_as_stored(values, rows, coding); }, array.values);
    if (bits) return std::move(*bits);
  }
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

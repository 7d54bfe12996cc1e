#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace abstrata {

/// A row-major matrix of numbers. It keeps Eigen out of headers; `Eigen::Map` views it for free.
template <class T>
struct Matrix {
  Matrix() = default;
  Matrix(size_t row_count, size_t column_count, T fill = T{})
      : rows(row_count), columns(column_count), values(row_count * column_count, fill) {}

  T& operator()(size_t row, size_t column) { return values[row * columns + column]; }
  const T& operator()(size_t row, size_t column) const { return values[row * columns + column]; }
  std::span<T> row(size_t index) { return {values.data() + index * columns, columns}; }
  std::span<const T> row(size_t index) const { return {values.data() + index * columns, columns}; }

  bool operator==(const Matrix&) const = default;
  void serialise(auto& archive) { archive(rows, columns, values); }

  size_t rows = 0;
  size_t columns = 0;
  std::vector<T> values;
};

/// The transpose.
template <class T>
Matrix<T> flipped(const Matrix<T>& matrix) {
  Matrix<T> result(matrix.columns, matrix.rows);
  for (size_t first = 0; first < matrix.rows; first += 16) {
    for (size_t j = 0; j < matrix.columns; ++j) {
      for (size_t i = first; i < std::min(matrix.rows, first + 16); ++i)
        result(j, i) = matrix(i, j);
    }
  }
  return result;
}

}  // namespace abstrata

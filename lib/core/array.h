#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/matrix.h"

namespace abstrata {

enum class Element { uint8, int64, float32, float64, text };

template <class T>
constexpr Element element_of() {
  if constexpr (std::is_same_v<T, uint8_t>) {
    return Element::uint8;
  } else if constexpr (std::is_same_v<T, int64_t>) {
    return Element::int64;
  } else if constexpr (std::is_same_v<T, float>) {
    return Element::float32;
  } else {
    static_assert(std::is_same_v<T, double>, "arrays hold uint8_t, int64_t, float or double");
    return Element::float64;
  }
}

/// The type and extents of an array. Text has the extents {strings, bytes in each}, padded with 0.
struct ArrayShape {
  Element element = Element::float64;
  std::vector<size_t> extents;

  /// Bytes in one step along the first axis.
  size_t row_bytes() const;
  size_t bytes() const { return extents.at(0) * row_bytes(); }
  bool operator==(const ArrayShape&) const = default;
};

/// A row-major array whose type is known only at run time: what files take and give.
struct Array {
  Array() = default;
  explicit Array(ArrayShape array_shape) : shape(std::move(array_shape)), bytes(shape.bytes()) {}
  template <class T>
  Array(std::span<const T> values, std::vector<size_t> extents)
      : Array(ArrayShape{element_of<T>(), std::move(extents)}, std::as_bytes(values)) {}
  template <class T>
  explicit Array(const std::vector<T>& values) : Array(std::span(values), {values.size()}) {}
  template <class T>
  explicit Array(const Matrix<T>& matrix)
      : Array(std::span(matrix.values), {matrix.rows, matrix.columns}) {}
  /// As wide as the longest string.
  explicit Array(const std::vector<std::string>& texts);

  template <class T>
  std::vector<T> vector() const {
    require(element_of<T>());
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  /// The first axis by all the others.
  template <class T>
  Matrix<T> matrix() const {
    Matrix<T> result;
    result.values = vector<T>();
    result.rows = shape.extents.at(0);
    result.columns = shape.row_bytes() / sizeof(T);
    return result;
  }

  std::vector<std::string> texts() const;

  bool operator==(const Array&) const = default;

  ArrayShape shape;
  std::vector<std::byte> bytes;

 private:
  Array(ArrayShape array_shape, std::span<const std::byte> content);
  void require(Element element) const;
};

}  // namespace abstrata

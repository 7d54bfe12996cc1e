#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/digest.h"

namespace abstrata {

enum class Format { idx, numpy, hdf5, matlab, text };

using Numbers = std::variant<std::vector<uint8_t>, std::vector<int8_t>, std::vector<uint16_t>,
                             std::vector<int16_t>, std::vector<uint32_t>, std::vector<int32_t>,
                             std::vector<uint64_t>, std::vector<int64_t>, std::vector<float>,
                             std::vector<double>>;

/// The numbers of a file, row-major and in the file's own type. As a matrix, it is the first axis
/// by all the others.
struct RawArray {
  std::string origin;  ///< What messages call it: "file" or "file:/name".
  Format format = Format::numpy;
  std::vector<size_t> extents;  ///< At least one.
  Numbers values;
  std::vector<std::string> column_names;  ///< Empty where the file has none.
  std::vector<size_t> lines;              ///< For text, the line of each row of the file.
  bool transposed = false;                ///< The file's rows are the columns here.
  std::vector<std::string> remarks;       ///< What the reader decided, to tell the user.

  size_t rows() const { return extents.at(0); }
  size_t columns() const;
  /// Not if they were handed over in blocks.
  bool has_values() const;
  void copy_row(size_t row, std::span<double> into) const;
  void copy_row(size_t row, std::span<const size_t> chosen_columns, std::span<double> into) const;

  /// The names of these columns or, where there are none, their numbers from 1.
  std::vector<std::string> names_of(std::span<const size_t> chosen_columns) const;

  /// Where a value is in the file: "votes.csv, line 12, column 'age'".
  std::string place(size_t row, size_t column) const;

  /// Of the extents and values.
  Digest digest() const;
};

/// Whether it is a whole number from 0 to 255.
inline bool fits_byte(double value) {
  return value >= 0 && value <= 255 && static_cast<uint8_t>(value) == value;
}

/// Every value, exactly. Refuses one that is not a whole number within 64 signed bits.
std::vector<int64_t> whole_numbers(const RawArray& array);

std::vector<double> real_numbers(const RawArray& array);

/// Axis i of the result is axis `order[i]` of the array.
void permute_axes(RawArray& array, std::span<const size_t> order);

/// Turns an array that was read in column-major order, so with its extents reversed, row-major.
void reverse_axes(RawArray& array);

/// Leaves a matrix of these columns. Unnamed ones get their numbers, from 1, as names.
void keep_columns(RawArray& array, std::span<const size_t> columns);

/// An empty vector for numbers of `kind` ('u', 'i' or 'f') and size. Half floats widen to float.
/// Refuses other types.
Numbers numbers_of_type(char kind, size_t bytes, const std::string& origin);

/// The number of values. Refuses none, and more than the machine's memory holds.
size_t checked_count(const RawArray& array);

}  // namespace abstrata

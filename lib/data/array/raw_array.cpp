#include "data/array/raw_array.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "system/memory.h"

namespace abstrata {
namespace {

template <class T>
bool fits_int64(T value) {
  if constexpr (std::is_integral_v<T>) {
    return std::in_range<int64_t>(value);
  } else {
    return value == std::trunc(value) && std::abs(value) < 0x1p63;
  }
}

/// The offset of each combination of indices along axes with these extents and strides.
std::vector<size_t> offsets_along(std::span<const size_t> extents,
                                  std::span<const size_t> strides) {
  std::vector<size_t> offsets{0};
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    std::vector<size_t> finer;
    finer.reserve(offsets.size() * extents[axis]);
    for (const size_t offset : offsets) {
      for (size_t i = 0; i < extents[axis]; ++i) finer.push_back(offset + i * strides[axis]);
    }
    offsets = std::move(finer);
  }
  return offsets;
}

/// The matrix of the values at row * `row_stride` + `offsets[column]`.
template <class T>
std::vector<T> gather_values(const std::vector<T>& values, size_t rows, size_t row_stride,
                             std::span<const size_t> offsets) {
  // In tiles, so that a transposition uses each cache line that it loads.
  constexpr size_t tile = 64;
  const size_t columns = offsets.size();
  std::vector<T> result(rows * columns);
  for (size_t top = 0; top < rows; top += tile) {
    for (size_t left = 0; left < columns; left += tile) {
      const size_t right = std::min(left + tile, columns);
      for (size_t row = top; row < std::min(top + tile, rows); ++row) {
        const T* const from = &values[row * row_stride];
        T* const to = &result[row * columns];
        for (size_t column = left; column < right; ++column) to[column] = from[offsets[column]];
      }
    }
  }
  return result;
}

/// The same where each row only changes its order: this needs no second copy of the array.
template <class T>
void reorder_rows(std::vector<T>& values, std::span<const size_t> offsets) {
  std::vector<T> old(offsets.size());
  for (T* row = values.data(); row != values.data() + values.size(); row += old.size()) {
    std::copy_n(row, old.size(), old.begin());
    std::ranges::transform(offsets, row,
                           [from = old.data()](size_t offset) { return from[offset]; });
  }
}

void gather(Numbers& numbers, size_t rows, size_t row_stride, std::span<const size_t> offsets) {
  std::visit([&](auto& values) { values = gather_values(values, rows, row_stride, offsets); },
             numbers);
}

}  // namespace

size_t RawArray::columns() const {
  return std::accumulate(extents.begin() + 1, extents.end(), size_t{1}, std::multiplies<>());
}

bool RawArray::has_values() const {
  return std::visit([](const auto& all) { return !all.empty(); }, values);
}

void RawArray::copy_row(size_t row, std::span<double> into) const {
  std::visit(
      [start = row * into.size(), size = into.size(), to = into.data()](const auto& all) {
        const auto* const from = &all[start];
#pragma omp simd
        for (size_t i = 0; i < size; ++i) to[i] = static_cast<double>(from[i]);
      },
      values);
}

void RawArray::copy_row(size_t row, std::span<const size_t> chosen_columns,
                        std::span<double> into) const {
  const size_t start = row * columns();
  std::visit(
      [&](const auto& all) {
        for (size_t i = 0; i < into.size(); ++i)
          into[i] = static_cast<double>(all[start + chosen_columns[i]]);
      },
      values);
}

std::vector<std::string> RawArray::names_of(std::span<const size_t> chosen_columns) const {
  std::vector<std::string> names;
  for (const size_t column : chosen_columns) {
    names.push_back(column_names.empty() ? std::to_string(column + 1) : column_names[column]);
  }
  return names;
}

std::string RawArray::place(size_t row, size_t column) const {
  const std::string name =
      column_names.empty() ? std::to_string(column + 1) : "'" + column_names[column] + "'";
  if (transposed) return fmt::format("{}, sample {}, unit {}", origin, row + 1, name);
  if (lines.empty()) return fmt::format("{}, row {}, column {}", origin, row + 1, name);
  return fmt::format("{}, line {}, column {}", origin, lines[row], name);
}

Digest RawArray::digest() const {
  const Digest shape = Digest{}.with(std::as_bytes(std::span(extents))).with(values.index());
  return std::visit([&](const auto& all) { return shape.with(std::as_bytes(std::span(all))); },
                    values);
}

std::vector<int64_t> whole_numbers(const RawArray& array) {
  const auto refuse_value = [&](size_t index, double value) {
    refuse(
        "{} holds {}, where a whole number below 2^63 is needed. Check that it is the right file.",
        array.place(index / array.columns(), index % array.columns()), value);
  };
  return std::visit(
      [&](const auto& values) {
        for (size_t i = 0; i < values.size(); ++i) {
          if (!fits_int64(values[i])) refuse_value(i, static_cast<double>(values[i]));
        }
        return std::vector<int64_t>(values.begin(), values.end());
      },
      array.values);
}

std::vector<double> real_numbers(const RawArray& array) {
  return std::visit([](const auto& all) { return std::vector<double>(all.begin(), all.end()); },
                    array.values);
}

void permute_axes(RawArray& array, std::span<const size_t> order) {
  std::vector<size_t> extents;
  std::vector<size_t> strides;
  for (const size_t axis : order) {
    extents.push_back(array.extents[axis]);
    strides.push_back(std::accumulate(array.extents.begin() + axis + 1, array.extents.end(),
                                      size_t{1}, std::multiplies<>()));
  }
  const auto offsets = offsets_along(std::span(extents).subspan(1), std::span(strides).subspan(1));
  if (order[0] == 0) {
    std::visit([&](auto& values) { reorder_rows(values, offsets); }, array.values);
  } else {
    gather(array.values, extents[0], strides[0], offsets);
  }
  array.extents = extents;
}

void reverse_axes(RawArray& array) {
  std::vector<size_t> order(array.extents.size());
  std::iota(order.rbegin(), order.rend(), 0);
  permute_axes(array, order);
}

void keep_columns(RawArray& array, std::span<const size_t> columns) {
  if (columns.size() == array.columns()) return;
  if (array.has_values()) gather(array.values, array.rows(), array.columns(), columns);
  array.column_names = array.names_of(columns);
  array.extents = {array.rows(), columns.size()};
}

Numbers numbers_of_type(char kind, size_t bytes, const std::string& origin) {
  const std::string type = kind + std::to_string(bytes);
  if (type == "u1") return std::vector<uint8_t>();
  if (type == "i1") return std::vector<int8_t>();
  if (type == "u2") return std::vector<uint16_t>();
  if (type == "i2") return std::vector<int16_t>();
  if (type == "u4") return std::vector<uint32_t>();
  if (type == "i4") return std::vector<int32_t>();
  if (type == "u8") return std::vector<uint64_t>();
  if (type == "i8") return std::vector<int64_t>();
  if (type == "f2" || type == "f4") return std::vector<float>();
  if (type == "f8") return std::vector<double>();
  refuse("{} holds numbers of {} bytes each, which cannot be read. Save them as float64.", origin,
         bytes);
}

size_t checked_count(const RawArray& array) {
  const std::string shape = fmt::format("{}", fmt::join(array.extents, " x "));
  if (std::ranges::count(array.extents, 0) > 0) {
    refuse("{} is empty: its shape is {}. Check what wrote it.", array.origin, shape);
  }
  double count = 1;
  for (const size_t extent : array.extents) count *= static_cast<double>(extent);
  const size_t bytes = std::visit([](const auto& all) { return sizeof all[0]; }, array.values);
  // Twice, for the copy that reordering or coding makes.
  require_memory(2 * count * static_cast<double>(bytes),
                 fmt::format("reading {}, whose header gives {} values,", array.origin, shape),
                 "If that shape is wrong the file is damaged; if not, save a part of it.");
  return static_cast<size_t>(count);
}

}  // namespace abstrata

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace abstrata {

/// Columns in a panel: one cache line of 16-bit numbers, and the widest vector.
constexpr size_t panel_width = 32;

constexpr size_t panels_for(size_t columns) { return (columns + panel_width - 1) / panel_width; }

constexpr size_t whole_panels(size_t columns) { return panels_for(columns) * panel_width; }

/// A matrix stored as panels of 32 columns, one after the other, so that all the rows of a panel
/// lie together in the cache. It starts as zeros, and the last panel is padded.
template <class T>
class Panels {
 public:
  Panels() = default;
  Panels(size_t rows, size_t columns)
      : rows_(rows), columns_(columns), lines_(rows * panels_for(columns)) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t panels() const { return panels_for(columns_); }

  /// The 32 numbers of `row` in `panel`. The next row's follow them.
  T* line(size_t panel, size_t row) { return lines_[panel * rows_ + row].values; }
  const T* line(size_t panel, size_t row) const { return lines_[panel * rows_ + row].values; }

  T& operator()(size_t row, size_t column) {
    return line(column / panel_width, row)[column % panel_width];
  }
  T operator()(size_t row, size_t column) const {
    return line(column / panel_width, row)[column % panel_width];
  }

  void clear() { std::fill(lines_.begin(), lines_.end(), Line{}); }
  void serialise(auto& archive) { archive(rows_, columns_, lines_); }

 private:
  struct alignas(64) Line {
    T values[panel_width];
  };

  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<Line> lines_;
};

}  // namespace abstrata

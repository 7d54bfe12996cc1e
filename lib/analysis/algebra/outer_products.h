#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "core/checkpoint.h"
#include "kernels/floats/moments.h"

namespace abstrata {

/// Vectors laid out for `add_outer_products`.
template <class T>
class BandedBlock {
 public:
  static constexpr size_t width = band_width<T>;
  /// Few enough vectors for the cache, and for sums in single precision.
  static constexpr size_t capacity = 192;

  explicit BandedBlock(size_t size) : lines_((size + width - 1) / width * capacity) {}

  size_t bands() const { return lines_.size() / capacity; }
  size_t count() const { return count_; }
  /// The `width` entries that a vector has in a band. The next vector's follow them.
  T* line(size_t band, size_t vector) { return lines_[band * count_ + vector].entries; }

  void set_vector(size_t vector, std::span<const T> entries) {
    for (size_t i = 0; i < entries.size(); i += width) {
      std::copy_n(&entries[i], std::min(width, entries.size() - i), line(i / width, vector));
    }
  }

  void resize(size_t count) {
    if (std::exchange(count_, count) != count) std::ranges::fill(lines_, Line{});
  }

 private:
  struct alignas(64) Line {
    T entries[width];
  };
  std::vector<Line> lines_;
  size_t count_ = capacity;
};

/// Fills a block with the vectors from `first` on. Several calls may run at once.
template <class T>
using FillBlock = std::function<void(size_t first, BandedBlock<T>&)>;

/// The lower triangle of the summed outer products of `vectors` vectors, each of `size` entries,
/// with themselves, over `divisor`.
template <class T>
Matrix<double> sum_outer_products(size_t size, size_t vectors, size_t divisor,
                                  const FillBlock<T>& fill, Checkpoint& checkpoint);

}  // namespace abstrata

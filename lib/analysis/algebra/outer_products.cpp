#include "analysis/algebra/outer_products.h"

#include "system/threads.h"

namespace abstrata {
namespace {

/// Makes the lower triangle of the leading square, over `divisor`, the whole matrix. It works in
/// place, since fresh memory costs more than the division.
void shrink_and_divide(Matrix<double>& matrix, size_t size, double divisor) {
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j <= i; ++j) matrix.values[i * size + j] = matrix(i, j) / divisor;
  }
  matrix.rows = matrix.columns = size;
  matrix.values.resize(size * size);
}

}  // namespace

template <class T>
Matrix<double> sum_outer_products(size_t size, size_t vectors, size_t divisor,
                                  const FillBlock<T>& fill, Checkpoint& checkpoint) {
  constexpr size_t capacity = BandedBlock<T>::capacity;
  // One block of short vectors is too little to share among threads, so several go together.
  const size_t further = (thread_count() - 1) * 2048 / std::max(size, band_width<T>);
  std::vector<BandedBlock<T>> blocks(1 + std::min(further, vectors / capacity),
                                     BandedBlock<T>(size));
  const size_t bands = blocks[0].bands();
  const size_t side = bands * band_width<T>;
  Matrix<double> sums;
  size_t done = 0;
  const auto tracked = checkpoint.track("products", done, sums);
  // Sums that were saved in the other precision may have another padding, and then start again.
  if (sums.rows != side) {
    sums = Matrix<double>(side, side);
    done = 0;
  }
  while (done < vectors) {
    const size_t count = std::min(blocks.size() * capacity, vectors - done);
    const std::span used(blocks.data(), (count + capacity - 1) / capacity);
    parallel_for_unless_brief(count * size, used.size(), [&](size_t index) {
      used[index].resize(std::min(capacity, count - index * capacity));
      fill(done + index * capacity, used[index]);
    });
    // The last band is the most work, so it starts first.
    parallel_for_unless_brief(count * side * side / 200, bands, [&](size_t index) {
      for (BandedBlock<T>& block : used) {
        add_outer_products(block.line(0, 0), block.count(), size, bands - 1 - index, sums);
      }
    });
    done += count;
    checkpoint.reach();
  }
  shrink_and_divide(sums, size, static_cast<double>(divisor));
  return sums;
}

template Matrix<double> sum_outer_products(size_t, size_t, size_t, const FillBlock<float>&,
                                           Checkpoint&);
template Matrix<double> sum_outer_products(size_t, size_t, size_t, const FillBlock<double>&,
                                           Checkpoint&);

}  // namespace abstrata

#include "analysis/tiling.h"

#include <algorithm>
#include <numeric>

namespace abstrata {

BitMatrix tiled(const BitMatrix& bits, size_t copies, bool recording, RandomKey key) {
  BitMatrix wide(bits.rows(), copies * bits.columns());
  Random random(key);
  std::vector<size_t> order(bits.rows());
  std::iota(order.begin(), order.end(), 0);
  for (size_t copy = 0; copy < copies; ++copy) {
    for (size_t row = 0; row < bits.rows(); ++row) {
      for_each_set_bit(bits.row(order[row]),
                       [&](size_t unit) { wide.set(row, copy * bits.columns() + unit, true); });
    }
    if (recording) {
      std::rotate(order.begin(), order.begin() + bits.rows() / copies, order.end());
    } else {
      random.shuffle(std::span(order));
    }
  }
  return wide;
}

}  // namespace abstrata

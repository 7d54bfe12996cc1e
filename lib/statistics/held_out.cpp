#include "statistics/held_out.h"

#include <numeric>

namespace abstrata {

RowSplit split_rows(size_t rows, bool recording, RandomKey key) {
  Random random(key);
  const size_t fifth = rows / 5;
  RowSplit split;
  if (recording) {
    split.held_out.resize(fifth);
    std::iota(split.held_out.begin(), split.held_out.end(), random.below(rows - fifth + 1));
  } else {
    split.held_out = random.subset(rows, fifth);
  }
  split.fitted.reserve(rows - fifth);
  size_t next = 0;
  for (size_t row = 0; row < rows; ++row) {
    if (next < fifth && split.held_out[next] == row) {
      ++next;
    } else {
      split.fitted.push_back(row);
    }
  }
  return split;
}

}  // namespace abstrata

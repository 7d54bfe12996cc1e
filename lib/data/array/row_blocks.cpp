#include "data/array/row_blocks.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "system/memory.h"

namespace abstrata {

void read_rows_of(RawArray& array, const RowBlocks& blocks, size_t step,
                  const std::function<void(size_t first, RawArray& rows)>& read) {
  double count = 1;
  for (const size_t extent : array.extents) count *= static_cast<double>(extent);
  if (!blocks.take || count <= static_cast<double>(blocks.size)) {
    read(0, array);
    return;
  }
  require_memory(count / 4,
                 fmt::format("reading {}, whose header gives {} values, even as bits", array.origin,
                             fmt::join(array.extents, " x ")),
                 "If that shape is wrong the file is damaged; if not, save a part of it.");
  const size_t rows = (blocks.size / array.columns() / step + 1) * step;
  for (size_t first = 0; first < array.rows(); first += rows) {
    RawArray block = array;
    block.extents[0] = std::min(rows, array.rows() - first);
    read(first, block);
    blocks.take(std::move(block));
  }
}

}  // namespace abstrata

#pragma once

#include <functional>

#include "data/array/raw_array.h"

namespace abstrata {

/// Asks a reader to hand over a large array some rows at a time. If its format lets it do so, the
/// array that it then returns has everything but values.
struct RowBlocks {
  std::function<void(RawArray)> take;  ///< If empty, arrays come whole.
  size_t size = size_t{1} << 22;       ///< Of a block, roughly: in values, or in bytes of text.
};

/// Fills a row-major `array`, whose extents are set, or else `blocks` with its rows. `read` gives
/// values to a stretch of rows from `first` on, which is a multiple of `step`.
void read_rows_of(RawArray& array, const RowBlocks& blocks, size_t step,
                  const std::function<void(size_t first, RawArray& rows)>& read);

}  // namespace abstrata

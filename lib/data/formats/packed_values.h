#pragma once

#include <bit>

#include "data/array/row_blocks.h"
#include "data/formats/byte_source.h"

namespace abstrata {

/// How a binary file stores each number.
struct StoredType {
  char kind = 'u';  ///< 'u', 'i' or 'f'.
  size_t bytes = 1;
  std::endian order = std::endian::native;
};

/// Reads the rest of `source` as the values of `array`, whose origin and extents are set. Refuses
/// too few bytes, and too many.
void read_packed_values(ByteSource& source, StoredType type, RawArray& array,
                        const RowBlocks& blocks = {});

}  // namespace abstrata

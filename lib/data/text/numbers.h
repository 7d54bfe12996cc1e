#pragma once

#include "data/array/raw_array.h"
#include "data/array/reading_options.h"
#include "data/array/row_blocks.h"
#include "data/formats/byte_source.h"

namespace abstrata {

/// A text table as a matrix. Unlike the other formats it comes with `options` applied, since a
/// column that is left out need not hold numbers.
RawArray read_text_matrix(ByteSource source, const ReadingOptions& options,
                          const RowBlocks& blocks);

/// The column of that name or, if it is empty, all of them. Here 10 is always ten, never two bits.
RawArray read_text_array(ByteSource source, const std::string& column);

}  // namespace abstrata

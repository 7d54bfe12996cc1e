#pragma once

#include "data/array/raw_array.h"
#include "data/formats/byte_source.h"

namespace abstrata {

/// A general matrix in the Matrix Market format, sparse or dense, as `scipy.io.mmwrite` saves it.
RawArray read_matrix_market(ByteSource& source);

}  // namespace abstrata

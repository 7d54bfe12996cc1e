#pragma once

#include <string_view>

#include "data/array/raw_array.h"
#include "data/formats/byte_source.h"

namespace abstrata {

/// Whether a file that starts with these bytes has MNIST's format.
bool is_idx(std::string_view start);

RawArray read_idx(ByteSource& source);

}  // namespace abstrata

#pragma once

#include <string_view>

#include "data/byte_source.h"
#include "data/raw_array.h"

namespace abstrata {

/// Whether a file that starts with these bytes has MNIST's format.
bool is_idx(std::string_view start);

RawArray read_idx(ByteSource& source);

}  // namespace abstrata

#pragma once

#include <filesystem>
#include <string_view>

#include "core/array.h"
#include "data/array/row_blocks.h"
#include "data/formats/byte_source.h"

namespace abstrata {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads NumPy's format: booleans, integers or floats, in either order and endianness.
RawArray read_npy(ByteSource& source, const RowBlocks& blocks = {});

/// Reads only the header, of an array of any type.
std::vector<size_t> read_npy_extents(ByteSource& source);

/// Writes a file that `numpy.load` reads, whole or not at all. Text becomes byte strings.
void write_npy(const std::filesystem::path& path, const Array& array);

}  // namespace abstrata

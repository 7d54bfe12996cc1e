#pragma once

#include <filesystem>
#include <optional>

#include "data/reader.h"

namespace abstrata {

/// The rows of a file that were turned into bits as they were read.
struct CodedRows {
  BitMatrix bits;
  Coding coding;
  Digest checksum;  ///< What the array's would be.
};

/// `read_matrix` for a file that may be larger than memory. Where each block of rows can be made
/// bits by itself, `coded` gets those, and the array has no values.
RawArray read_and_code(const std::filesystem::path& source, const ReadingOptions& options,
                       Threshold threshold, std::optional<CodedRows>& coded,
                       size_t block_size = RowBlocks{}.size);

/// The rows of `parts`, which are equally wide, one part after another.
BitMatrix stack_rows(std::span<const BitMatrix* const> parts);

}  // namespace abstrata

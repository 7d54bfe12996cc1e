#pragma once

#include <filesystem>
#include <string>

#include "core/samples.h"
#include "data/array/raw_array.h"
#include "data/array/reading_options.h"
#include "data/array/row_blocks.h"
#include "data/formats/input_file.h"
#include "data/prepare/encode.h"

namespace abstrata {

constexpr size_t most_rows = 2'000'000'000;
constexpr size_t most_columns = 1'000'000;

// A `source` is a file, "-" for standard input, or FILE:/name for one array of an .npz, HDF5 or
// MATLAB file. The content tells the format, not the file's name. All readers throw `InputError`.

/// The array of any input but a text table, in the shape that it was saved in.
RawArray read_stored_array(InputFile& input, const RowBlocks& blocks = {});

/// An array in the shape that it was saved in, such as labels or spike times. In text, the name
/// picks a column.
RawArray read_array(const std::filesystem::path& source);

/// An array with a sample in each row, and only the chosen columns.
RawArray read_matrix(const std::filesystem::path& source, const ReadingOptions& options = {},
                     RowBlocks blocks = {});

/// Bits for 0/1, -1/+1 and IDX pixels; refuses other numbers unless `threshold` says how.
BitMatrix read_bits(const std::filesystem::path& source, const ReadingOptions& options = {},
                    Threshold threshold = {});

}  // namespace abstrata

#pragma once

#include <filesystem>
#include <string>

#include "core/samples.h"
#include "data/array/raw_array.h"
#include "data/array/reading_options.h"
#include "data/prepare/encode.h"

namespace abstrata {

constexpr size_t most_rows = 2'000'000'000;
constexpr size_t most_columns = 1'000'000;

using Layout = ReadingOptions;

struct SourceName {
  std::filesystem::path file;
  std::string member;  ///< Without a leading slash; empty if none is named.
};

/// Splits FILE:/name, unless a file has that whole name.
SourceName split_source(const std::filesystem::path& source);

// A `source` is a file, or FILE:/name for one array of an .npz, HDF5 or MATLAB file. The content
// tells the format, not the file's name. All three readers throw `InputError`.

/// An array in the shape that it was saved in, such as labels or spike times. In text, the name
/// picks a column.
RawArray read_array(const std::filesystem::path& source);

/// An array with a sample in each row, and only the chosen columns.
RawArray read_matrix(const std::filesystem::path& source, const ReadingOptions& options = {});

/// Bits for 0/1, -1/+1 and IDX pixels; refuses other numbers unless `threshold` says how.
BitMatrix read_bits(const std::filesystem::path& source, const ReadingOptions& options = {},
                    Threshold threshold = {});

}  // namespace abstrata

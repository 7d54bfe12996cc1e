#pragma once

#include <filesystem>
#include <string>

#include "data/array/raw_array.h"

namespace abstrata {

// Files of several named arrays. An empty `name` asks for the only matrix in the file.

RawArray read_npz(const std::filesystem::path& path, const std::string& name);

/// `format` is `hdf5` or `matlab`. A MATLAB array comes in the shape that MATLAB shows.
RawArray read_hdf5(const std::filesystem::path& path, const std::string& name, Format format);

}  // namespace abstrata

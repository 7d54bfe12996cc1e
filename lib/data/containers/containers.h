#pragma once

#include <functional>

#include "data/array/row_blocks.h"
#include "data/formats/input_file.h"
#include "h5/h5.h"

namespace abstrata {

// Files of several named arrays. Each reader gives the member that the input names, or else the
// only matrix in it. A MATLAB array comes in the shape that MATLAB shows.

RawArray read_npz(InputFile& input, const RowBlocks& blocks);

/// MATLAB's versions 5 to 7.
RawArray read_matlab_5(InputFile& input);

/// Also MATLAB's version 7.3.
RawArray read_hdf5(InputFile& input, const RowBlocks& blocks);

/// Opens an HDF5 input for `read`, and turns the library's failures into refusals.
void with_hdf5(InputFile& input, const std::function<void(const h5::File&)>& read);

/// The dataset at `path` of a file that `with_hdf5` has opened.
RawArray read_hdf5_numbers(const InputFile& input, const h5::File& file, const std::string& path,
                           const RowBlocks& blocks = {});

}  // namespace abstrata

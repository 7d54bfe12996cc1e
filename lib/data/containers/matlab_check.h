#pragma once

#include "data/formats/byte_source.h"

namespace abstrata {

/// Goes through a MATLAB file of version 5 to 7, and returns the number of its variables. Refuses
/// one that is cut off, fails a checksum, or has an array whose shape does not fit its values.
/// matio notices none of these reliably, and would make up values.
size_t check_matlab_5(ByteSource file);

}  // namespace abstrata

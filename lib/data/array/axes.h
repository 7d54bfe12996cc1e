#pragma once

#include "data/array/raw_array.h"
#include "data/array/reading_options.h"

namespace abstrata {

/// Turns an array so that its first axis holds the samples. Refuses one of three or more axes whose
/// shape leaves a doubt that `options` does not settle.
void put_samples_first(RawArray& array, const ReadingOptions& options);

}  // namespace abstrata

#pragma once

#include <vector>

#include "data/array/raw_array.h"

namespace abstrata {

/// With an even number of rows, midway between the two middle values. No value may be NaN.
std::vector<double> column_medians(const RawArray& array);

}  // namespace abstrata

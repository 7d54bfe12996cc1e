#pragma once

#include <vector>

#include "statistics/estimate.h"

namespace abstrata {

/// The mean of a value for each row, without the NaNs. In a `recording`, its error allows for
/// neighbours being alike.
Estimate mean_of_rows(std::vector<double> values, bool recording);

}  // namespace abstrata

#pragma once

#include <span>
#include <vector>

#include "statistics/estimate.h"

namespace abstrata {

/// How many steps of `series` are worth one independent value for its mean: 1 plus twice the sum of
/// its autocorrelations, and at least 1. It comes out too low where the series is shorter than
/// about 20 such times. The cost is linear in the length.
double autocorrelation_time(std::span<const double> series);

/// The mean of values that follow each other in time, with an error that allows for that.
Estimate mean_of_series(std::span<const double> series);

/// The mean of a value for each row, without the NaNs. The rows of a `recording` are a series.
Estimate mean_of_rows(std::vector<double> values, bool recording);

}  // namespace abstrata

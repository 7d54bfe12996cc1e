#pragma once

#include <cmath>
#include <cstddef>
#include <span>

namespace abstrata {

/// A mean over independent values.
struct Estimate {
  double mean = NAN;
  double error = NAN;  ///< The standard error, which takes two values.
  size_t count = 0;

  /// Half the width of Student's 95% interval.
  double margin() const;
};

Estimate estimate_mean(std::span<const double> values);

double least_squares_slope(std::span<const double> x, std::span<const double> y);

}  // namespace abstrata

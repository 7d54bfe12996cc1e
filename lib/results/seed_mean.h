#pragma once

#include <cstddef>
#include <span>

#include "statistics/estimate.h"

namespace abstrata {

/// A mean over independent values. Its error takes two of them.
struct SeedMean : Estimate {
  size_t count = 0;

  /// Half the width of Student's 95% interval, widened to hold for this many `tests` together.
  double margin(size_t tests = 1) const;
};

/// Equal values have exactly that mean.
SeedMean mean_over_seeds(std::span<const double> values);

}  // namespace abstrata

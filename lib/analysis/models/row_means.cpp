#include "analysis/models/row_means.h"

#include <cmath>

#include "statistics/autocorrelation.h"

namespace abstrata {

Estimate mean_of_rows(std::vector<double> values, bool recording) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return recording ? mean_of_series(values) : mean_with_error(values);
}

}  // namespace abstrata

#include "results/seed_mean.h"

#include <boost/math/distributions/students_t.hpp>
#include <vector>

namespace abstrata {

double SeedMean::margin(size_t tests) const {
  if (count < 2) return NAN;
  return error *
         quantile(boost::math::students_t(static_cast<double>(count - 1)), 1 - 0.025 / tests);
}

SeedMean mean_over_seeds(std::span<const double> values) {
  if (values.empty()) return {{NAN, NAN}};
  const double origin = std::isfinite(values.front()) ? values.front() : 0;
  std::vector<double> offsets(values.begin(), values.end());
  for (double& offset : offsets) offset -= origin;
  const Estimate mean = mean_with_error(offsets);
  return {{origin + mean.value, mean.error}, values.size()};
}

}  // namespace abstrata

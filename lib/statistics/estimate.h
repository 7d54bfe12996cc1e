#pragma once

#include <cmath>
#include <numbers>
#include <span>

namespace abstrata {

/// A value with its standard error, which is 0 where the value is exact and NaN where it is
/// unknown.
struct Estimate {
  double value = NAN;
  double error = 0;

  bool operator==(const Estimate&) const = default;
};

inline Estimate in_bits(Estimate nats) {
  return {nats.value / std::numbers::ln2, nats.error / std::numbers::ln2};
}

/// The mean of independent `values`. Its error takes two of them.
Estimate mean_with_error(std::span<const double> values);

}  // namespace abstrata

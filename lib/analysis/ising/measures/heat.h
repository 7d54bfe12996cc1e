#pragma once

#include <vector>

#include "analysis/ising/fitting/check.h"

namespace abstrata {

constexpr size_t heat_temperatures = 40;

/// From 20 down to 1/2, evenly spaced in 1 / T.
constexpr double heat_temperature(size_t stop) {
  return heat_temperatures / (2.0 * static_cast<double>(stop + 1));
}
std::vector<double> all_heat_temperatures();

/// The heat capacity Var(E) / T^2 of the distributions p^(1 / T) / Z(T), where E is -ln p.
struct HeatCurve {
  std::vector<Estimate> heat;  ///< Of all units together.
  Estimate log_z;              ///< At T = 1.

  size_t peak() const;  ///< A position in `heat`.

  /// Whether the fit converged, and the chains missed none of its modes on their way.
  bool confirms(const IsingCheck& check) const;

  void serialise(auto& archive) { archive(heat, log_z); }
};

/// Cools independent populations of chains from an infinite temperature, resampling on the way.
HeatCurve measure_heat(const IsingModel& model, RandomKey key, Checkpoint& checkpoint);

/// Its cost, in the nominal seconds of `IsingEffort`.
double heat_seconds(size_t units);

}  // namespace abstrata

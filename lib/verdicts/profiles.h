#pragma once

#include <map>
#include <optional>
#include <string>

#include "results/measurements.h"

namespace abstrata {

/// A number that each layer has, made from its scalars.
struct LayerMeasure {
  Quantity quantity;
  std::optional<Quantity> less;         ///< A quantity to subtract, if any.
  std::optional<double> distance_from;  ///< If set, the measure is the absolute distance from this.
  bool per_unit = false;
  int64_t least_width = 1;  ///< Narrower layers do not have the measure.
};

struct ProfilePoint {
  double value = 0;
  bool flagged = false;
};

/// A measure against depth: by seed, then by layer from 1 up.
using Profiles = std::map<int64_t, std::map<int64_t, ProfilePoint>>;

/// Leaves out seeds for which a task that gives the measure is unfinished: the trend of a network's
/// first layers is not that of the network.
Profiles read_profiles(const Measurements& measurements, const std::string& data,
                       const std::string& variant, const LayerMeasure& measure);

/// `first` less `second`, where both have the seed and the layer. Flagged where either is.
Profiles subtract(const Profiles& first, const Profiles& second);

/// `profiles` where `model` has a point too, and flagged where either is.
Profiles within(const Profiles& profiles, const Profiles& model);

/// `wide` less `narrow` in the `count` deepest layers of each, numbered as `wide`'s.
Profiles subtract_deepest(const Profiles& wide, const Profiles& narrow, size_t count);

}  // namespace abstrata

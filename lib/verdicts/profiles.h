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
  std::optional<Quantity> upper;        ///< If set, `quantity` is a lower bound and this an upper.
  std::optional<double> distance_from;  ///< If set, the measure is the absolute distance from this.
  bool per_unit = false;
  int64_t least_width = 1;  ///< Narrower layers do not have the measure.
};

struct ProfilePoint {
  double value = 0;  ///< The best estimate.
  bool flagged = false;
  int64_t width = 0;
  /// How far the bounds let the truth lie from the estimate; infinite where a bound is missing.
  double below = 0;
  double above = 0;
};

/// A measure against depth, by layer from 1 up.
using Profile = std::map<int64_t, ProfilePoint>;
/// By seed.
using Profiles = std::map<int64_t, Profile>;

/// Leaves out seeds for which a task that gives the measure is unfinished: the trend of a network's
/// first layers is not that of the network.
Profiles read_profiles(const Measurements& measurements, const std::string& data,
                       const std::string& variant, const LayerMeasure& measure);

/// `first` less `second`, where both have the seed and the layer. Flagged where either is.
Profiles subtract(const Profiles& first, const Profiles& second);

/// `profiles` over the mean of `scales` in the same layer.
Profiles over_mean(const Profiles& profiles, const Profiles& scales);

/// The estimates of `profiles` where `model` has a point too, and flagged where either is.
Profiles estimates_within(const Profiles& profiles, const Profiles& model);

/// The estimates with every step between two layers taken at one width, by the `tiled` null. It
/// goes down from the deepest layer for as long as the steps can be had.
Profiles at_equal_widths(const Profiles& profiles, const Profiles& tiled);

/// `wide` less `narrow` in the `count` deepest layers of each, numbered as `wide`'s.
Profiles subtract_deepest(const Profiles& wide, const Profiles& narrow, size_t count);

}  // namespace abstrata

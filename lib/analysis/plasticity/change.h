#pragma once

#include <span>

namespace abstrata {

/// How far a layer's weights moved.
struct WeightChange {
  double rms = 0;       ///< The root mean square of the change in a weight.
  double relative = 0;  ///< |after - before| / |before|, in Frobenius norms.
  double cosine = 0;    ///< Of the angle between the two.
};

WeightChange weight_change(std::span<const float> before, std::span<const float> after);

}  // namespace abstrata

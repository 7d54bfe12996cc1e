#pragma once

#include <span>

#include "core/random.h"

namespace abstrata {

/// The largest random change to an image.
struct Augmentation {
  double rotate = 0;  ///< Degrees, either way.
  int64_t shift = 0;  ///< Whole pixels, either way along each axis.
};

/// A rotation about an image's centre, then a shift.
struct Motion {
  double degrees = 0;  ///< Anticlockwise.
  int64_t right = 0;
  int64_t down = 0;
};

/// Each part is uniform within the limits.
Motion random_motion(Augmentation limits, Random& random);

/// Moves an image in place, interpolating bilinearly. `background` comes in from outside.
void move_image(std::span<double> pixels, size_t width, Motion motion, double background);

}  // namespace abstrata

#include "data/prepare/images.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/matrix.h"

namespace abstrata {

Motion random_motion(Augmentation limits, Random& random) {
  const auto shift = [&] {
    return static_cast<int64_t>(random.below(2 * limits.shift + 1)) - limits.shift;
  };
  return {limits.rotate * (2 * random.uniform() - 1), shift(), shift()};
}

void move_image(std::span<double> pixels, size_t width, Motion motion, double background) {
  const size_t height = pixels.size() / width;
  // A border of background spares the interpolation its special cases.
  Matrix<double> padded(height + 2, width + 2, background);
  for (size_t y = 0; y < height; ++y) std::copy_n(&pixels[y * width], width, &padded(y + 1, 1));
  // Rounded, since the last bits of a sine differ between C libraries.
  const double angle = motion.degrees * std::numbers::pi / 180;
  const double sine = static_cast<float>(std::sin(angle));
  const double cosine = static_cast<float>(std::cos(angle));
  const auto right_edge = static_cast<double>(width + 1);
  const auto bottom_edge = static_cast<double>(height + 1);
  for (size_t y = 0; y < height; ++y) {
    const double down = static_cast<double>(y + 1) - bottom_edge / 2 - motion.down;
    double across = 1 - right_edge / 2 - motion.right;
    for (double& pixel : pixels.subspan(y * width, width)) {
      const double from_x = right_edge / 2 + cosine * across - sine * down;
      const double from_y = bottom_edge / 2 + sine * across + cosine * down;
      across += 1;
      pixel = background;
      if (from_x <= 0 || from_y <= 0 || from_x >= right_edge || from_y >= bottom_edge) continue;
      const auto left = static_cast<int64_t>(from_x);
      const auto top = static_cast<int64_t>(from_y);
      const auto along = [&](const double* pair) {
        return pair[0] + (from_x - left) * (pair[1] - pair[0]);
      };
      const double upper = along(&padded(top, left));
      pixel = upper + (from_y - top) * (along(&padded(top + 1, left)) - upper);
    }
  }
}

}  // namespace abstrata

#pragma once

#include <cstddef>

namespace abstrata {

/// A step up a gradient, in units of its running root mean square, with a pull towards 0 and an
/// average of the weights. Each `_share` is the newest value's weight in a running mean.
struct RmspropRule {
  float rate = 0;
  float square_share = 1;
  float average_share = 1;
  /// The pull on a small weight towards 0, in the same units.
  float pull = 0;
  /// The size of weight at which the pull has halved.
  float reach = 1;
};

/// Arrays of `size` numbers, a multiple of 32, each aligned to 64 bytes.
struct RmspropArrays {
  size_t size;
  float* gradient;  ///< Left as zeros.
  float* square;
  float* weights;
  float* average;
};

void rmsprop_step(const RmspropRule& rule, const RmspropArrays& arrays);

}  // namespace abstrata

#pragma once

#include <span>

#include "core/bit_matrix.h"
#include "kernels/panels.h"

namespace abstrata {

/// The largest size of an entry of `Gradient::terms`: sums of 128 must fit 16 bits.
constexpr int largest_term = 128;

/// The matrix left x right^T. `right` is padded to whole panels.
struct OuterProduct {
  std::span<const float> left;
  std::span<const float> right;
};

/// The matrix `unit` x `selectors` x `terms` - the sum of `corrections`.
struct Gradient {
  const BitMatrix& selectors;
  const Panels<int16_t>& terms;  ///< Padded to a multiple of 16 rows.
  float unit;
  std::span<const OuterProduct> corrections;
  size_t first_term = 0;  ///< The row of `terms` that the first column of `selectors` is for.
};

struct AscentRule {
  float rate = 0;
  float momentum = 0;
  float decay = 0;
};

/// In one panel: velocity = momentum x velocity + rate x (gradient - decay x values), and then
/// values += velocity. Without momentum, `velocity` is not touched. `workspace` is for this
/// function's own use, and spares it an allocation.
void ascend_panel(const Gradient& gradient, AscentRule rule, size_t panel, Panels<float>& values,
                  Panels<float>& velocity, Panels<int16_t>& workspace);

}  // namespace abstrata

#pragma once

#include <span>

#include "core/bit_matrix.h"
#include "kernels/panels.h"
#include "kernels/random_lanes.h"

namespace abstrata {

/// The scale of 16-bit log-odds. They span `multiple` times the range in which the sigmoid differs
/// from 0 and 1, so that one integer product brings them into that range.
struct FieldScale {
  static constexpr double sigmoid_range = 11;

  /// The log-odds that one count stands for.
  double step() const { return multiple * sigmoid_range / 32768; }

  int16_t multiple = 1;
};

/// Sets each bit with the probability sigmoid(field), which is right to 5e-4 and is 0 or 1 beyond
/// +-11. Each row draws from its own stream. No field may be -32768.
void draw_bits(const Panels<int16_t>& fields, FieldScale scale, std::span<RandomLanes> streams,
               BitMatrix& bits);

/// Writes sigmoid(field) x `certainty`, rounded at random so that small values keep their mean, to
/// the rows of `probabilities` from `first_row` on. `certainty` is +-2^k, for k from 0 to 14.
void draw_probabilities(const Panels<int16_t>& fields, FieldScale scale,
                        std::span<RandomLanes> streams, int certainty,
                        Panels<int16_t>& probabilities, size_t first_row);

}  // namespace abstrata

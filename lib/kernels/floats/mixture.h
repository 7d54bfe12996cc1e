#pragma once

#include <span>
#include <vector>

#include "core/bit_matrix.h"
#include "kernels/panels.h"

namespace abstrata {

/// `mantissa` x 2^`exponent`: a probability too small for a double.
struct TinyNumber {
  float mantissa = 0;
  float exponent = 0;  ///< A whole number.
};

/// A few distributions of independent bits, laid out so that one state is scored under them all.
struct ProductBlock {
  static constexpr size_t most_products = 128;

  /// `log_odds` has a row for each product, in nats. The units that are set in the one row of
  /// `flipped` exchange their 0 and 1.
  ProductBlock(const Matrix<float>& log_odds, const BitMatrix& flipped);

  /// For each state, the sum of its probabilities. It costs in proportion to the ones.
  std::vector<TinyNumber> summed_probabilities(const BitMatrix& states) const;

  /// In bits, a column for each product: each unit's log-odds, then the log probability of zeros.
  Panels<float> table;
  std::vector<double> entropies;  ///< Of each product, in bits.
};

}  // namespace abstrata

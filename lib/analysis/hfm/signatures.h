#pragma once

// Two comparisons of a layer with its fitted HFM that a lack of samples does not bias.

#include <span>
#include <vector>

#include "analysis/hfm/gauge.h"
#include "statistics/estimate.h"

namespace abstrata {

/// W(E): entry j is the number of states that are seen from 2^j to 2^(j+1) - 1 times, and so cost
/// about log2(rows) - j bits.
std::vector<double> degeneracy(std::span<const size_t> state_counts, size_t rows);

/// Its expectation in that many rows drawn from `model`.
std::vector<double> expected_degeneracy(const Hfm& model, size_t rows);

/// The states of the lowest positions against the model's marginal, the paper's Eq. 5.
struct LowestPositions {
  size_t positions = 0;  ///< Up to 10, and few enough for 20 rows a state.
  Estimate kl;           ///< In bits, less the bias of counting.
  double uniform_kl =
      0;  ///< The same from fair coins, which the marginal is close to for g < ln 2.
};

LowestPositions test_lowest_positions(const BitMatrix& states, const Gauge& gauge,
                                      const Hfm& model);

}  // namespace abstrata

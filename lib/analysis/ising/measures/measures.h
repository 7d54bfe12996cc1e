#pragma once

#include "analysis/ising/fit.h"
#include "analysis/ising/measures/beyond_pairs.h"

namespace abstrata {

/// How well a model describes the rows that it was fitted to. Information is in bits.
struct IsingMeasures {
  Estimate entropy;
  Estimate cross_entropy;
  Estimate kl;        ///< `cross_entropy` less the entropy of the data's frequencies.
  Estimate kl_floor;  ///< The same for rows drawn from the model, as many as the data's are worth.
  Estimate excess;    ///< `kl` less `kl_floor`.
  bool kl_is_biased = false;  ///< By counting states, beyond its error.
  bool excess_is_biased = false;
  /// The KL divergence between the frequencies in the data and in as many drawn rows, summed over
  /// the states that both hold.
  double kl_shared = 0;
  BeyondPairsComparison beyond_pairs;
};

/// `fit` has drawn `ising_draws` rows.
IsingMeasures measure_ising(const BitMatrix& states, const IsingFit& fit, bool recording,
                            RandomKey key);

}  // namespace abstrata

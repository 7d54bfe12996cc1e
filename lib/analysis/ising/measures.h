#pragma once

#include "analysis/information.h"
#include "analysis/ising/beyond_pairs.h"
#include "analysis/ising/fit.h"
#include "statistics/held_out.h"

namespace abstrata {

/// How well a pairwise model describes some rows. Information is in bits.
struct IsingMeasures {
  IsingFit fit;
  Information information;  ///< Of the data.
  Estimate entropy;
  Estimate cross_entropy;
  Estimate kl;              ///< `cross_entropy` less the entropy of the data's frequencies.
  Estimate kl_floor;        ///< The same for as many rows drawn from the model.
  Estimate excess;          ///< `kl` less `kl_floor`.
  double coupling_rms = 0;  ///< Of -1/+1 spins.
  BeyondPairsComparison beyond_pairs;
};

IsingMeasures measure_ising(const BitMatrix& states, const IsingOptions& options, RandomKey key,
                            Checkpoint& checkpoint);

constexpr size_t ising_subset_units = 10;

/// The mean KL divergence, in bits, of exact fits to `subsets` random sets of units, two or more.
/// A layer no wider than such a set is its only one.
Estimate ising_subset_kl(const BitMatrix& states, const IsingOptions& options, size_t subsets,
                         RandomKey key, Checkpoint& checkpoint);

struct IsingHeldOut {
  Estimate cross_entropy;  ///< In bits.
  bool converged = false;
};

/// Scores a fit on rows that it has not seen, of which there must be some.
IsingHeldOut ising_held_out(const BitMatrix& states, const RowSplit& split,
                            const IsingOptions& options, RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata

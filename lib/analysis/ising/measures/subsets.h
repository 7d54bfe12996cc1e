#pragma once

#include "analysis/ising/fit.h"

namespace abstrata {

constexpr size_t ising_subset_units = 10;

/// The mean KL divergence, in bits, of exact fits to `subsets` random sets of units, two or more.
/// A layer no wider than such a set is its only one.
Estimate ising_subset_kl(const BitMatrix& states, const IsingOptions& options, size_t subsets,
                         RandomKey key, Checkpoint& checkpoint);

/// What the fit to one random set of units says. Information is in bits.
struct SubsetFit {
  std::vector<size_t> units;
  double entropy = 0;
  double gain = 0;            ///< The entropy of independent units, less the fit's cross-entropy.
  double activity_error = 0;  ///< The total variation distance between the counts of active units.
  std::vector<double> heat;   ///< At the temperatures of a `HeatCurve`.
  bool converged = false;
  bool heat_converged = false;

  void serialise(auto& archive) {
    archive(units, entropy, gain, activity_error, heat, converged, heat_converged);
  }
};

/// Fits `subsets` random sets of `size` units.
std::vector<SubsetFit> fit_subsets(const BitMatrix& states, const IsingOptions& options,
                                   size_t size, size_t subsets, RandomKey key,
                                   Checkpoint& checkpoint);

}  // namespace abstrata

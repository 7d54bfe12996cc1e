#pragma once

#include "analysis/hfm/gauge_search.h"
#include "analysis/hfm/signatures.h"
#include "statistics/held_out.h"

namespace abstrata {

/// The HFM fitted to one sample.
struct HfmMeasure {
  Information information;
  Gauge gauge;
  LevelCounts levels;
  std::vector<HfmFit> fits;  ///< By k.

  /// The divergence of the sample's frequencies from a fit, in bits.
  double kl(const HfmFit& fit) const;
  void serialise(auto& archive) { archive(information, gauge, levels, fits); }
};

HfmMeasure measure_hfm(const IndexedStates& states, GaugeRule rule, Checkpoint& checkpoint);

/// A divergence of a sample's frequencies from a model, in bits.
struct CountedKl {
  double value = 0;
  bool biased = false;  ///< By counting states, beyond the value's standard error.
};

/// From `fit`, one of those of `measure`, which was made of `states`.
CountedKl counted_kl(const IndexedStates& states, const HfmMeasure& measure, const HfmFit& fit);

/// Cross-entropies, in bits, on rows that neither the fits nor the gauge saw.
struct HeldOutScores {
  double hfm = 0;          ///< At k = 0.
  double independent = 0;  ///< Of independent units, with half a row added to each value.
};

/// The fit and its controls.
struct HfmAnalysis {
  HfmMeasure sample;
  CountedKl kl;         ///< At k = 0.
  CountedKl kl_at_k;    ///< At the best k.
  HfmMeasure shuffled;  ///< After permuting each column on its own.
  /// The divergence of its fit at k = 0. Independent units have a known entropy, so no state is
  /// counted.
  double shuffled_kl = 0;
  HfmFit stored;  ///< The best k under the stored gauge.
  CountedKl independent_kl;
  LowestPositions lowest;
  std::vector<double> degeneracy;
  std::vector<double> expected_degeneracy;  ///< Under the fit at k = 0.
  std::optional<HeldOutScores> held_out;    ///< Unless the split holds out no row.
};

/// `states` has at least one row and one column. `key` is for the shuffle.
HfmAnalysis analyse_hfm(const BitMatrix& states, GaugeRule rule, const RowSplit& split,
                        RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata

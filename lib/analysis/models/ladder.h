#pragma once

#include <optional>
#include <vector>

#include "analysis/hfm/gauge_search.h"
#include "analysis/ising/model.h"
#include "analysis/models/bounds.h"

namespace abstrata {

/// A model, fitted to some rows and scored on others. A cost is -log2 of a row's probability.
struct Rung {
  std::vector<double> costs;         ///< Of the held-out rows.
  std::vector<double> fitted_costs;  ///< Of the rows that it was fitted to; empty if unknown.
  size_t parameters = 0;
  double shared_error = 0;  ///< Of all the costs alike: that of log2 Z.
};

Rung independent_rung(const BitMatrix& fitted, const BitMatrix& scored);

/// The HFM at k = 0, in the gauge that `rule` finds on the fitted rows.
Rung hfm_rung(const BitMatrix& fitted, const BitMatrix& scored, GaugeRule rule,
              Checkpoint& checkpoint);

/// `log_z` is in nats.
Rung ising_rung(const IsingModel& model, Estimate log_z, const BitMatrix& fitted,
                const BitMatrix& scored);

/// How far a family of models is from the source of the rows, in bits.
struct RungMeasures {
  Estimate cross_entropy;
  /// On the KL divergence of the family's best model, and so of the fitted one too.
  Estimate kl_lower;
  /// On that of the fitted model, and so of the best too. It takes a lower bound on the entropy.
  std::optional<Estimate> kl_upper;
  // Bounds on the share that the family captures of what independent units miss, from 0 to 1. There
  // are none unless those miss something beyond noise.
  std::optional<Estimate> share_upper;
  std::optional<Estimate> share_lower;
};

struct Ladder {
  Estimate entropy_upper;  ///< The least of the upper bounds.
  std::vector<RungMeasures> rungs;
};

/// Compares models on two or more held-out rows. The first rung is independent units, and the last
/// the most flexible model. `bounds`, if any, are for the same rows.
Ladder compare_rungs(const std::vector<Rung>& rungs, const std::optional<EntropyBounds>& bounds,
                     bool recording);

}  // namespace abstrata

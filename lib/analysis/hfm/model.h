#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace abstrata {

/// The Hierarchical Feature Model: p(s) = exp(-g H(s)) / Z, with H(s) = max(m_s - k, 0). The level
/// m_s is the position of the last feature that is present, or 0 if none is.
struct Hfm {
  size_t n = 1;
  size_t k = 0;  ///< The number of free features, below n.
  double g = 0;
};

struct HfmMoments {
  double log_z = 0;  ///< In nats.
  double mean = 0;   ///< Of H.
  double variance = 0;
};

HfmMoments hfm_moments(const Hfm& model);

/// The number of rows at each level from 0 to n: all that the model sees of a sample.
using LevelCounts = std::vector<size_t>;

double mean_level(const LevelCounts& levels);

/// The model's probability of each level from 0 to n.
std::vector<double> level_probabilities(const Hfm& model);

/// A maximum-likelihood fit of g at one k.
struct HfmFit {
  Hfm model;
  double cross_entropy = 0;  ///< In bits.
  double g_error = 0;        ///< 1 / sqrt(rows Var H).
  /// False where every row has the least H, or every row the greatest, so that the best g is
  /// infinite. `cross_entropy` is then the limit, and g is what half a row less would give.
  bool g_identified = true;
  /// Whether at least 100 rows have m_s <= k + 1, the only levels that tell k from its neighbours.
  bool k_identified = true;

  /// The distance of g from the critical point ln 2, in standard errors.
  double delta_g() const;
};

/// One fit for each k from 0 to n - 1.
std::vector<HfmFit> fit_each_k(const LevelCounts& levels);

/// The fit of least cross-entropy and, among equals, least k.
const HfmFit& best_fit(std::span<const HfmFit> fits);

}  // namespace abstrata

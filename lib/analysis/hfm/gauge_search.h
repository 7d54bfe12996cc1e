#pragma once

#include "analysis/hfm/exact_gauge.h"
#include "core/checkpoint.h"

namespace abstrata {

enum class GaugeRule {
  search,  ///< The order and the absent values are chosen to make the mean level least.
  mode,    ///< The most frequent state is the featureless one, and the order is chosen.
  none,    ///< As stored.
};

/// Exact up to `exact_gauge_limit` units, and `searched_gauge` beyond. It tracks nothing in
/// `checkpoint`: a search that is stopped starts again.
Gauge choose_gauge(const IndexedStates& states, GaugeRule rule, Checkpoint& checkpoint);

/// Takes at each position the unit and value that keep the most rows.
Gauge greedy_gauge(const IndexedStates& states, const FixedFlips& flips, Checkpoint& checkpoint);

/// The best of several greedy gauges after each is improved by moving units. Never worse than
/// `greedy_gauge` nor, where the flips are free, than the stored gauge.
Gauge searched_gauge(const IndexedStates& states, const FixedFlips& flips, Checkpoint& checkpoint);

}  // namespace abstrata

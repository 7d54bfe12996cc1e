#include "analysis/hfm/gauge_search.h"

#include <algorithm>

#include "analysis/hfm/reordering.h"

namespace abstrata {
namespace {

/// Up to `most` states that have at least `least_rows` rows, the most frequent first.
std::vector<std::vector<uint8_t>> frequent_states(const IndexedStates& states, size_t most,
                                                  size_t least_rows) {
  const std::vector<size_t>& counts = states.distinct.counts;
  std::vector<size_t> ranked;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] >= least_rows) ranked.push_back(i);
  }
  std::ranges::stable_sort(ranked, std::greater{}, [&](size_t i) { return counts[i]; });
  std::vector<std::vector<uint8_t>> frequent(std::min(most, ranked.size()));
  for (size_t rank = 0; rank < frequent.size(); ++rank) {
    for (size_t unit = 0; unit < states.rows.columns(); ++unit) {
      frequent[rank].push_back(states.rows(states.distinct.first_rows[ranked[rank]], unit) ? 1 : 0);
    }
  }
  return frequent;
}

}  // namespace

Gauge greedy_gauge(const IndexedStates& states, const FixedFlips& flips, Checkpoint& checkpoint) {
  Gauge gauge = stored_gauge(states.rows.columns());
  KeptRows kept(states.columns);
  std::vector<size_t> ones = states.ones;
  const auto absent = [&](size_t unit) {
    return flips ? (*flips)[unit] != 0 : 2 * ones[unit] > kept.count();
  };
  const auto keeps = [&](size_t unit) {
    return absent(unit) ? ones[unit] : kept.count() - ones[unit];
  };
  for (auto next = gauge.order.begin(); next != gauge.order.end(); ++next) {
    const auto best = std::ranges::max_element(next, gauge.order.end(), {}, keeps);
    std::rotate(next, best, best + 1);
    gauge.absent[*next] = absent(*next) ? 1 : 0;
    if (keeps(*next) == kept.count()) continue;
    // Counting only the rows that go makes the whole search one pass over the data.
    const std::vector<size_t> gone = ones_among(states.rows, kept.drop(*next, absent(*next)));
    std::ranges::transform(ones, gone, ones.begin(), std::minus{});
    checkpoint.reach();
  }
  return gauge;
}

Gauge searched_gauge(const IndexedStates& states, const FixedFlips& flips, Checkpoint& checkpoint) {
  Gauge best = greedy_gauge(states, flips, checkpoint);
  double least = improve_order(states, best, checkpoint);
  if (flips) return best;
  const auto consider = [&](Gauge gauge) {
    const double level = improve_order(states, gauge, checkpoint);
    if (level >= least) return;
    least = level;
    best = std::move(gauge);
  };
  // Following the majority can lead away from a frequent state, whose rows would be kept to the
  // end.
  const std::vector<uint8_t> tried = best.absent;
  for (const auto& state : frequent_states(states, 8, (states.rows.rows() + 999) / 1000)) {
    if (state != tried) consider(greedy_gauge(states, state, checkpoint));
  }
  Gauge stored = stored_gauge(states.rows.columns());
  if (mean_level(count_levels(states.columns, stored)) < least) consider(std::move(stored));
  return best;
}

Gauge choose_gauge(const IndexedStates& states, GaugeRule rule, Checkpoint& checkpoint) {
  const size_t units = states.rows.columns();
  if (rule == GaugeRule::none) return stored_gauge(units);
  FixedFlips flips;
  if (rule == GaugeRule::mode) flips = frequent_states(states, 1, 1).front();
  return units <= exact_gauge_limit(flips.has_value()) ? exact_gauge(states, flips)
                                                       : searched_gauge(states, flips, checkpoint);
}

}  // namespace abstrata

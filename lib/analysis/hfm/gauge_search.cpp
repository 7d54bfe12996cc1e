#include "analysis/hfm/gauge_search.h"

#include <algorithm>
#include <array>

#include "analysis/hfm/reordering.h"
#include "kernels/counts/row_masks.h"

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

/// Brings the ones of the `open` units up to date, from the rows kept `before` to those kept `now`.
void recount_ones(const IndexedStates& states, const KeptRows& before, const KeptRows& now,
                  std::span<const size_t> open, std::vector<size_t>& ones) {
  // Counting down the columns is some twenty times as quick for each word, but passes all rows.
  const size_t gone_words = (before.count() - now.count()) * states.rows.words_per_row();
  if (open.size() * now.mask().size() < 20 * gone_words) {
    for (const size_t unit : open) ones[unit] = count_masked(now.mask(), states.columns.row(unit));
    return;
  }
  std::vector<uint64_t> gone_mask(now.mask().size());
  std::ranges::transform(before.mask(), now.mask(), gone_mask.begin(), std::bit_xor{});
  std::vector<size_t> gone;
  for_each_set_bit(gone_mask, [&](size_t row) { gone.push_back(row); });
  std::ranges::transform(ones, ones_among(states.rows, gone), ones.begin(), std::minus{});
}

}  // namespace

Gauge greedy_gauge(const IndexedStates& states, const FixedFlips& flips, Checkpoint& checkpoint) {
  Gauge gauge = stored_gauge(states.rows.columns());
  KeptRows kept(states.columns);
  std::vector<size_t> ones = states.ones;
  const auto absent = [&](size_t unit) {
    return flips ? (*flips)[unit] != 0 : 2 * ones[unit] > kept.count();
  };
  std::vector<size_t> keeps(ones.size());
  const auto end = gauge.order.end();
  for (auto next = gauge.order.begin(); next != end;) {
    for (size_t unit = 0; unit < keeps.size(); ++unit) {
      const std::array by_value{kept.count() - ones[unit], ones[unit]};
      keeps[unit] = by_value[absent(unit) ? 1 : 0];
    }
    const auto best =
        std::ranges::max_element(next, end, {}, [&](size_t unit) { return keeps[unit]; });
    // Once few rows are left, most units drop none, and can all be taken at once.
    const auto harmless = [&](size_t unit) { return keeps[unit] == kept.count(); };
    if (harmless(*best)) {
      for (const auto last = std::stable_partition(next, end, harmless); next != last; ++next) {
        gauge.absent[*next] = absent(*next) ? 1 : 0;
      }
      continue;
    }
    std::rotate(next, best, best + 1);
    gauge.absent[*next] = absent(*next) ? 1 : 0;
    const KeptRows before = kept;
    kept.take(gauge, static_cast<size_t>(next - gauge.order.begin()));
    recount_ones(states, before, kept, {++next, end}, ones);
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

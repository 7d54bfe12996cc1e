#include "analysis/hfm/exact_gauge.h"

#include <algorithm>
#include <utility>

// The rows kept after some units are taken depend on those units and their absent values, not on
// their order. So the best gauge is a longest path through such choices. A choice is a number with
// a digit for each unit: 0 if it is not taken, else 1 + its absent value, or 1 if that is fixed.

namespace abstrata {
namespace {

/// The number of rows that each choice keeps. `place_values` ends with the number of choices.
std::vector<size_t> rows_kept_by_choices(const IndexedStates& states, const FixedFlips& flips,
                                         std::span<const size_t> place_values) {
  const size_t units = states.rows.columns();
  std::vector<size_t> kept(place_values.back());
  for (size_t i = 0; i < states.distinct.counts.size(); ++i) {
    size_t choice = 0;
    for (size_t unit = 0; unit < units; ++unit) {
      const size_t value = states.rows(states.distinct.first_rows[i], unit) ? 1 : 0;
      choice += place_values[unit] * (flips ? 1 - (value ^ (*flips)[unit]) : 1 + value);
    }
    kept[choice] = states.distinct.counts[i];
  }
  for (size_t unit = 0; unit < units; ++unit) {
    const size_t step = place_values[unit];
    for (size_t block = 0; block < kept.size(); block += place_values[unit + 1]) {
      for (size_t taken = step; taken < place_values[unit + 1]; taken += step) {
        for (size_t i = block; i < block + step; ++i) kept[i] += kept[i + taken];
      }
    }
  }
  return kept;
}

/// Turns the rows kept by each choice into their greatest sum along a path to that choice.
void sum_along_best_paths(std::vector<size_t>& sums, std::span<const size_t> place_values) {
  // By unit: what its digit adds to the current choice.
  std::vector<size_t> parts(place_values.size() - 1);
  sums[0] = 0;
  for (size_t choice = 1; choice < sums.size(); ++choice) {
    for (size_t unit = 0; (parts[unit] += place_values[unit]) == place_values[unit + 1]; ++unit) {
      parts[unit] = 0;
    }
    // With this entry at 0, units that are not taken need no branch.
    const size_t kept = std::exchange(sums[choice], 0);
    size_t best = 0;
    for (const size_t part : parts) best = std::max(best, sums[choice - part]);
    sums[choice] = kept + best;
  }
}

}  // namespace

Gauge exact_gauge(const IndexedStates& states, const FixedFlips& flips) {
  const size_t units = states.rows.columns();
  const size_t base = flips ? 2 : 3;
  std::vector<size_t> place_values{1};
  while (place_values.size() <= units) place_values.push_back(place_values.back() * base);
  std::vector<size_t> sums = rows_kept_by_choices(states, flips, place_values);
  sum_along_best_paths(sums, place_values);

  // The greatest sum is found at a whole gauge, since the best path keeps a row to its end.
  auto choice = static_cast<size_t>(std::ranges::max_element(sums) - sums.begin());
  if (flips) choice = sums.size() - 1;
  const auto digit = [&](size_t unit) { return choice / place_values[unit] % base; };
  const auto without = [&](size_t unit) { return choice - digit(unit) * place_values[unit]; };
  Gauge gauge = stored_gauge(units);
  for (size_t unit = 0; unit < units; ++unit) {
    gauge.absent[unit] = flips ? (*flips)[unit] : digit(unit) - 1;
  }
  for (auto end = gauge.order.rbegin(); end != gauge.order.rend(); ++end) {
    const auto last = std::ranges::max_element(end, gauge.order.rend(), {},
                                               [&](size_t unit) { return sums[without(unit)]; });
    std::rotate(end, last, last + 1);
    choice = without(*end);
  }
  return gauge;
}

}  // namespace abstrata

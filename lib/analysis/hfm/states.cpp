#include "analysis/hfm/states.h"

#include <algorithm>

#include "analysis/random_ones.h"

namespace abstrata {
namespace {

IndexedStates index_states(BitMatrix rows, BitMatrix columns) {
  IndexedStates states{.rows = std::move(rows), .columns = std::move(columns)};
  states.distinct = distinct_rows(states.rows);
  for (size_t unit = 0; unit < states.columns.rows(); ++unit) {
    states.ones.push_back(count_ones(states.columns.row(unit)));
  }
  return states;
}

}  // namespace

IndexedStates IndexedStates::from_rows(BitMatrix states) {
  BitMatrix units = transposed(states);
  return index_states(std::move(states), std::move(units));
}

IndexedStates IndexedStates::from_columns(BitMatrix units) {
  BitMatrix states = transposed(units);
  return index_states(std::move(states), std::move(units));
}

IndexedStates shuffle_columns(IndexedStates states, RandomKey key) {
  // Their memory serves again.
  states.rows = {};
  states.distinct = {};
  BitMatrix units = std::move(states.columns);
  std::ranges::fill(units.words(), 0);
  Random random(key);
  for (size_t unit = 0; unit < units.rows(); ++unit) {
    place_ones_at_random(units.row(unit), units.columns(), states.ones[unit], random);
  }
  return IndexedStates::from_columns(std::move(units));
}

}  // namespace abstrata

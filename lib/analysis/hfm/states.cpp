#include "analysis/hfm/states.h"

#include <algorithm>
#include <array>

#include "analysis/random_ones.h"
#include "kernels/row_masks.h"

namespace abstrata {
namespace {

IndexedStates index_states(BitMatrix rows, BitMatrix columns) {
  IndexedStates states{.rows = std::move(rows), .columns = std::move(columns)};
  for (size_t unit = 0; unit < states.columns.rows(); ++unit) {
    states.ones.push_back(count_masked(states.columns.row(unit), states.columns.row(unit)));
  }
  states.distinct = distinct_rows(states.rows);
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

std::vector<size_t> ones_among(const BitMatrix& states, std::span<const size_t> chosen) {
  // Each byte of a sum counts one column, so it takes 255 rows before it must be emptied.
  constexpr size_t batch = 255;
  std::vector<size_t> ones(states.words_per_row() * 64);
  for (size_t first = 0; first < chosen.size(); first += batch) {
    const auto rows = chosen.subspan(first, std::min(batch, chosen.size() - first));
    for (size_t word = 0; word < states.words_per_row(); ++word) {
      std::array<uint64_t, 8> sums{};
      for (const size_t row : rows) {
        const uint64_t bits = states.row(row)[word];
#pragma GCC unroll 8
        for (size_t bit = 0; bit < 8; ++bit) sums[bit] += (bits >> bit) & 0x0101010101010101;
      }
#pragma GCC unroll 64
      for (size_t i = 0; i < 64; ++i) ones[word * 64 + i] += (sums[i % 8] >> (i / 8 * 8)) & 0xff;
    }
  }
  ones.resize(states.columns());
  return ones;
}

IndexedStates shuffle_columns(const IndexedStates& states, RandomKey key) {
  BitMatrix units(states.columns.rows(), states.columns.columns());
  Random random(key);
  for (size_t unit = 0; unit < units.rows(); ++unit) {
    place_ones_at_random(units.row(unit), units.columns(), states.ones[unit], random);
  }
  return IndexedStates::from_columns(std::move(units));
}

}  // namespace abstrata

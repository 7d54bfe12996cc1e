#include "analysis/hfm/states.h"

#include <algorithm>
#include <array>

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

/// 64 independent bits, each 1 with probability `numerator` / 256.
uint64_t biased_word(unsigned numerator, Random& random) {
  uint64_t word = 0;
  for (int digit = std::countr_zero(numerator); digit < 8; ++digit) {
    word = ((numerator >> digit) & 1) != 0 ? word | random.bits() : word & random.bits();
  }
  return word;
}

/// Sets `ones` of the first `size` bits, all choices being equally likely. Drawing about that many
/// a word at a time and then correcting at random places favours no place, and is far quicker than
/// drawing each place.
void scatter_ones(std::span<uint64_t> words, size_t size, size_t ones, Random& random) {
  const bool inverted = 2 * ones > size;
  const size_t wanted = inverted ? size - ones : ones;
  const uint64_t last_word = ~uint64_t{0} >> (-size % 64);
  for (uint64_t& word : words) word = biased_word((256 * wanted + size / 2) / size, random);
  words.back() &= last_word;
  for (size_t count = count_masked(words, words); count != wanted;) {
    const size_t place = random.below(size);
    const uint64_t bit = (words[place / 64] >> (place % 64)) & 1;
    const uint64_t change = bit ^ uint64_t { count < wanted };
    words[place / 64] ^= change << (place % 64);
    count = count < wanted ? count + change : count - change;
  }
  if (!inverted) return;
  for (uint64_t& word : words) word = ~word;
  words.back() &= last_word;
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
    scatter_ones(units.row(unit), units.columns(), states.ones[unit], random);
  }
  return IndexedStates::from_columns(std::move(units));
}

}  // namespace abstrata

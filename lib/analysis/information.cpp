#include "analysis/information.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace abstrata {
namespace {

uint64_t hash_row(std::span<const uint64_t> words) {
  uint64_t hash = 0;
  const auto stir = [](uint64_t word) {
    word *= 0xd6e8feb86659fd93;
    return word ^ (word >> 32);
  };
  for (const uint64_t word : words) hash = stir(hash ^ word);
  return stir(hash);
}

}  // namespace

DistinctRows distinct_rows(const BitMatrix& states) {
  // Hashes are taken first, so that the loop's misses of the cache overlap.
  std::vector<uint64_t> hashes(states.rows());
  for (size_t row = 0; row < states.rows(); ++row) hashes[row] = hash_row(states.row(row));
  const auto same = [&](size_t first, size_t second) {
    // The hash of a single word can be inverted, so it has no collisions.
    return hashes[first] == hashes[second] &&
           (states.words_per_row() == 1 ||
            std::ranges::equal(states.row(first), states.row(second)));
  };
  // A sparse table keeps collisions, and so mispredicted branches, rare.
  constexpr uint32_t vacant = UINT32_MAX;
  std::vector<uint32_t> slots(std::bit_ceil(4 * states.rows()), vacant);
  const size_t mask = slots.size() - 1;
  DistinctRows distinct;
  distinct.first_rows.reserve(states.rows());
  distinct.counts.reserve(states.rows());
  for (size_t row = 0; row < states.rows(); ++row) {
    size_t slot = hashes[row] & mask;
    while (slots[slot] != vacant && !same(distinct.first_rows[slots[slot]], row)) {
      slot = (slot + 1) & mask;
    }
    if (slots[slot] == vacant) {
      slots[slot] = static_cast<uint32_t>(distinct.counts.size());
      distinct.first_rows.push_back(row);
      distinct.counts.push_back(0);
    }
    ++distinct.counts[slots[slot]];
  }
  return distinct;
}

Information measure_information(std::span<const size_t> counts) {
  Information information;
  if (counts.empty()) return information;
  std::vector<size_t> rows_by_count(std::ranges::max(counts) + 1);
  for (const size_t count : counts) rows_by_count[count] += count;
  const auto rows = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  for (size_t count = 1; count < rows_by_count.size(); ++count) {
    if (rows_by_count[count] == 0) continue;
    const double share = static_cast<double>(rows_by_count[count]) / rows;
    information.entropy += share * std::log2(rows / static_cast<double>(count));
    information.relevance += share * std::log2(1 / share);
    if (count == 1) information.unseen = share;
  }
  return information;
}

Information measure_information(const BitMatrix& states) {
  return measure_information(distinct_rows(states).counts);
}

}  // namespace abstrata

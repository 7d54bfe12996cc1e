#include "analysis/information.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace abstrata {
namespace {

uint64_t hash_row(std::span<const uint64_t> words) {
  uint64_t hash = 0;
  for (const uint64_t word : words) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93;
    hash ^= hash >> 32;
  }
  return hash;
}

}  // namespace

DistinctRows distinct_rows(const BitMatrix& states) {
  constexpr size_t vacant = SIZE_MAX;
  std::vector<size_t> slots(std::bit_ceil(2 * states.rows()), vacant);
  const size_t mask = slots.size() - 1;
  DistinctRows distinct;
  for (size_t row = 0; row < states.rows(); ++row) {
    size_t slot = hash_row(states.row(row)) & mask;
    while (slots[slot] != vacant &&
           !std::ranges::equal(states.row(distinct.first_rows[slots[slot]]), states.row(row))) {
      slot = (slot + 1) & mask;
    }
    if (slots[slot] == vacant) {
      slots[slot] = distinct.counts.size();
      distinct.first_rows.push_back(row);
      distinct.counts.push_back(0);
    }
    ++distinct.counts[slots[slot]];
  }
  return distinct;
}

Information measure_information(std::span<const size_t> counts) {
  std::map<size_t, size_t> rows_by_count;
  double rows = 0;
  for (const size_t count : counts) {
    if (count > 0) rows_by_count[count] += count;
    rows += static_cast<double>(count);
  }
  Information information;
  for (const auto& [count, rows_with_count] : rows_by_count) {
    const double share = static_cast<double>(rows_with_count) / rows;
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

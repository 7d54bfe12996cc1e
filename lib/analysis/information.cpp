#include "analysis/information.h"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace abstrata {
namespace {

uint64_t hash_row(std::span<const uint64_t> words) {
  uint64_t hash = 0;
  uint64_t salt = 0;
  for (const uint64_t word : words) {
    salt += 0x9e3779b97f4a7c15;
    const auto product = static_cast<__uint128_t>(word ^ salt) * 0xd6e8feb86659fd93;
    hash += static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }
  return hash;
}

/// By row: how often its state occurs if this is the first time, and else 0. `slots` is a power of
/// two, and more than the states.
std::vector<uint32_t> count_at_first_rows(size_t rows, size_t slots, const auto& hash,
                                          const auto& differ) {
  constexpr uint32_t vacant = UINT32_MAX;
  constexpr size_t ahead = 16;
  std::vector<uint32_t> firsts(slots, vacant);
  std::vector<uint32_t> counts(rows);
  for (uint32_t row = 0; row < rows; ++row) {
    if (row + ahead < rows) __builtin_prefetch(&firsts[hash(row + ahead) & (slots - 1)]);
    // A vacant slot reads as this very row, so only a collision takes a branch.
    size_t slot = hash(row) & (slots - 1);
    while (differ(std::min(firsts[slot], row), row)) slot = (slot + 1) & (slots - 1);
    ++counts[firsts[slot] = std::min(firsts[slot], row)];
  }
  return counts;
}

std::vector<uint32_t> count_at_first_rows(const BitMatrix& states) {
  const size_t rows = states.rows();
  const size_t slots = std::bit_ceil(4 * rows);
  const std::span<const uint64_t> words = states.words();
  if (states.words_per_row() == 1) {
    const auto differ = [=](size_t first, size_t row) { return words[first] != words[row]; };
    if (std::cmp_less(states.columns(), std::bit_width(slots))) {
      const auto itself = [=](size_t row) { return words[row]; };
      return count_at_first_rows(rows, size_t{1} << states.columns(), itself, differ);
    }
    const auto hash = [=](size_t row) { return hash_row(words.subspan(row, 1)); };
    return count_at_first_rows(rows, slots, hash, differ);
  }
  std::vector<uint64_t> hashes(rows);
  for (size_t row = 0; row < rows; ++row) hashes[row] = hash_row(states.row(row));
  const auto differ = [&](size_t first, size_t row) {
    return first != row && (hashes[first] != hashes[row] ||
                            !std::ranges::equal(states.row(first), states.row(row)));
  };
  return count_at_first_rows(
      rows, slots / 2, [&](size_t row) { return hashes[row]; }, differ);
}

/// The entropy of the source, in bits, from the rows in states that are seen each number of times
/// (Chao, Wang and Jost 2013).
double extrapolated_entropy(const std::vector<size_t>& rows_by_count, size_t total) {
  const auto rows = static_cast<double>(total);
  double nats = 0;
  for (size_t count = 1; count < rows_by_count.size(); ++count) {
    if (rows_by_count[count] == 0) continue;
    nats += static_cast<double>(rows_by_count[count]) / rows *
            (boost::math::digamma(rows) - boost::math::digamma(static_cast<double>(count)));
  }
  const auto once = static_cast<double>(rows_by_count[1]);
  const double twice = rows_by_count.size() > 2 ? static_cast<double>(rows_by_count[2]) : 0;
  // How often a state that was seen once is expected to occur. The rest of their series is the
  // exponential integral of that, capped where it would underflow.
  const double rate = std::min(std::max(twice, 2.) / std::max(once, 1.), 500.);
  nats += once / rows * std::exp(rate) * -std::expint(-rate);
  return nats / std::numbers::ln2;
}

}  // namespace

bool Information::biased_beyond(double standard_error) const {
  // Errors vanish faster than the bias where a model is exact, but no table shows such digits.
  constexpr double negligible = 1e-3;
  return bias > std::max(standard_error, negligible);
}

DistinctRows distinct_rows(const BitMatrix& states) {
  const std::vector<uint32_t> counts = count_at_first_rows(states);
  const size_t size = counts.size() - static_cast<size_t>(std::ranges::count(counts, 0U));
  DistinctRows distinct{std::vector<size_t>(size), std::vector<size_t>(size)};
  for (size_t row = 0, found = 0; found < size; ++row) {
    distinct.first_rows[found] = row;
    distinct.counts[found] = counts[row];
    found += counts[row] != 0 ? 1 : 0;
  }
  return distinct;
}

Information measure_information(std::span<const size_t> counts) {
  Information information;
  if (counts.empty()) return information;
  std::vector<size_t> rows_by_count(std::ranges::max(counts) + 1);
  for (const size_t count : counts) rows_by_count[count] += count;
  const size_t total = std::reduce(counts.begin(), counts.end());
  const auto rows = static_cast<double>(total);
  double mean_square = 0;
  for (size_t count = 1; count < rows_by_count.size(); ++count) {
    if (rows_by_count[count] == 0) continue;
    const double share = static_cast<double>(rows_by_count[count]) / rows;
    const double surprise = std::log2(rows / static_cast<double>(count));
    information.entropy += share * surprise;
    mean_square += share * surprise * surprise;
    information.relevance += share * std::log2(1 / share);
    if (count == 1) information.unseen = share;
  }
  information.error =
      std::sqrt(std::max(mean_square - std::pow(information.entropy, 2), 0.) / rows);
  information.bias = std::max(extrapolated_entropy(rows_by_count, total) - information.entropy, 0.);
  return information;
}

double counted_kl_error(std::span<const size_t> counts, std::span<const double> costs) {
  const auto rows = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  double mean = 0;
  double mean_square = 0;
  for (size_t state = 0; state < counts.size(); ++state) {
    const double share = static_cast<double>(counts[state]) / rows;
    const double ratio = costs[state] + std::log2(share);
    mean += share * ratio;
    mean_square += share * ratio * ratio;
  }
  return std::sqrt(std::max(mean_square - mean * mean, 0.) / rows);
}

Information measure_information(const BitMatrix& states) {
  return measure_information(distinct_rows(states).counts);
}

}  // namespace abstrata

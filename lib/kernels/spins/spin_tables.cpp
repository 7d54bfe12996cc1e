#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/spins/spin_chains.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// Rounds without a library call, for sizes below 2^51.
int64_t nearest_whole(double value) { return static_cast<int64_t>((value + 0x1.8p52) - 0x1.8p52); }

/// Expresses the couplings of `unit` as `multiples` of a step. They span under 2^16, so sums that
/// start from the right value and wrap around on the way end within 16 bits.
SpinTables::Unit round_couplings(std::span<const double> terms, size_t unit, double base_mean,
                                 std::span<const double> means, std::span<uint16_t> multiples) {
  double span = 0;
  for (size_t j = 0; j < terms.size(); ++j) span += j == unit ? 0 : std::abs(terms[j]);
  const double steps = std::max(65534.0 - static_cast<double>(terms.size()), 32767.0);
  const double step = std::max(span / steps, 1e-9);
  const double per_step = 1 / step;
  multiples[unit] = 0;
  int64_t total = 0;
  double mean_remainder = 0;
  for (size_t j = 0; j < terms.size(); ++j) {
    if (j == unit) continue;
    const int64_t multiple = nearest_whole(terms[j] * per_step);
    multiples[j] = static_cast<uint16_t>(multiple);
    total += multiple;
    mean_remainder += (terms[j] - step * static_cast<double>(multiple)) * means[j];
  }
  const double base = std::log(base_mean / (1 - base_mean));
  const double own_term = terms[unit] - base;
  const int64_t middle = total / 2;
  // With the remainder added back, rounding errors have no mean.
  return {.base = base,
          .own_term = own_term,
          .offset = own_term + mean_remainder + step * static_cast<double>(middle),
          .step = step,
          .start = static_cast<uint16_t>(-middle),
          .counted = true};
}

std::array<uint16_t, 8> subset_sums(const uint16_t* three) {
  const uint16_t a = three[0];
  const uint16_t b = three[1];
  const uint16_t both = a + b;
  std::array<uint16_t, 8> sums{0, a, b, both};
  for (size_t i = 0; i < 4; ++i) sums[4 + i] = sums[i] + three[2];
  return sums;
}

}  // namespace

SpinTables::SpinTables(const Matrix<double>& terms, std::span<const double> means,
                       std::span<const double> count_terms, std::span<const size_t> uncounted)
    : base_mean(std::accumulate(means.begin(), means.end(), 0.0) / means.size()),
      width(means.size()),
      by_count(count_terms.begin(), count_terms.end()) {
  const size_t groups = (means.size() + group_size - 1) / group_size;
  units.resize(groups * group_size);
  tables = Matrix<Table>(groups, groups);
  parallel_for_unless_brief(2 * terms.values.size(), groups, [&](size_t group) {
    std::vector<uint16_t> multiples(units.size());
    for (size_t member = 0; member < group_size; ++member) {
      const size_t unit = group * group_size + member;
      if (unit >= means.size()) break;
      units[unit] = round_couplings(terms.row(unit), unit, base_mean, means, multiples);
      for (size_t sender = 0; sender < groups; ++sender) {
        tables(group, sender).sums[member] = subset_sums(&multiples[sender * group_size]);
      }
    }
  });
  for (const size_t unit : uncounted) units[unit].counted = false;
}

SpinChains::SpinChains(size_t blocks, size_t units, double mean, RandomKey key)
    : states(blocks, units) {
  Random random(key.with("start"));
  for (size_t block = 0; block < blocks; ++block) {
    streams.emplace_back(key.with(block));
    for (size_t unit = 0; unit < units; ++unit) {
      uint64_t word = 0;
      for (size_t i = 0; i < 64; ++i) word = 2 * word + (random.bernoulli(mean) ? 1 : 0);
      states(block, unit) = word;
    }
  }
}

}  // namespace abstrata

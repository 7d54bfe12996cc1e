#include "analysis/hfm/signatures.h"

#include <algorithm>
#include <bit>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numeric>

#include "analysis/information.h"

namespace abstrata {
namespace {

/// The probability of one state at a level that has the probability `of_level`.
double state_probability(double of_level, size_t level) {
  return std::ldexp(of_level, level == 0 ? 0 : 1 - static_cast<int>(level));
}

}  // namespace

std::vector<double> degeneracy(std::span<const size_t> state_counts, size_t rows) {
  std::vector<double> states(std::bit_width(rows));
  for (const size_t count : state_counts) ++states[std::bit_width(count) - 1];
  return states;
}

std::vector<double> expected_degeneracy(const Hfm& model, size_t rows) {
  std::vector<double> states(std::bit_width(rows));
  const std::vector<double> levels = level_probabilities(model);
  for (size_t level = 0; level < levels.size(); ++level) {
    const double rows_here = rows * levels[level];
    const double mean_count = state_probability(rows_here, level);
    if (mean_count < 1e-9) {
      states[0] += rows_here;
      continue;
    }
    // A state's count is Poisson.
    const auto at_least = [&](size_t j) {
      return j < states.size() ? boost::math::gamma_p(std::exp2(j), mean_count) : 0;
    };
    for (size_t j = 0; j < states.size(); ++j)
      states[j] += rows_here / mean_count * (at_least(j) - at_least(j + 1));
  }
  return states;
}

LowestPositions test_lowest_positions(const BitMatrix& states, const Gauge& gauge,
                                      const Hfm& model) {
  const size_t positions =
      std::min(model.n, std::clamp<size_t>(std::bit_width(states.rows() / 40), 1, 10));
  std::vector<size_t> counts(size_t{1} << positions);
  for (size_t row = 0; row < states.rows(); ++row) {
    size_t state = 0;
    for (const size_t unit : std::span(gauge.order).last(positions)) {
      state = 2 * state + (states(row, unit) != (gauge.absent[unit] != 0) ? 1 : 0);
    }
    ++counts[state];
  }
  // Below a feature that is present, all positions are fair coins.
  const std::vector<double> levels = level_probabilities(model);
  const double from_above =
      std::accumulate(levels.begin() + positions + 1, levels.end(), 0.0) / counts.size();
  std::vector<double> costs;
  double cross_entropy = 0;
  for (size_t state = 0; state < counts.size(); ++state) {
    if (counts[state] == 0) continue;
    const size_t level = std::bit_width(state);
    costs.push_back(-std::log2(state_probability(levels[level], level) + from_above));
    cross_entropy += costs.back() * counts[state] / states.rows();
  }
  std::erase(counts, 0);
  const Information counted = measure_information(counts);
  const double entropy = counted.entropy + counted.bias;
  return {
      positions, {cross_entropy - entropy, counted_kl_error(counts, costs)}, positions - entropy};
}

}  // namespace abstrata

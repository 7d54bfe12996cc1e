#include "analysis/content/dimension.h"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include "statistics/importance.h"

namespace abstrata {
namespace {

constexpr size_t dimension_blocks = 10;
using DistanceCounts = std::vector<double>;  // By Hamming distance.

DistanceCounts count_distances(const BitMatrix& rows, Checkpoint& checkpoint) {
  DistanceCounts counts(rows.columns() + 1);
  for (size_t first = 0; first < rows.rows(); ++first) {
    for (size_t second = 0; second < first; ++second) {
      size_t distance = 0;
      for (size_t word = 0; word < rows.words_per_row(); ++word)
        distance += std::popcount(rows.row(first)[word] ^ rows.row(second)[word]);
      ++counts[distance];
    }
    checkpoint.reach();
  }
  return counts;
}

struct DistanceFit {
  double dimension = 0;
  double slope = 0;
  double misfit = 0;
};

/// Fits the distances from `least` to `most`. The curve is broadest at a slope of 2, and a steeper
/// one or a d below 2 r would only give a second solution with nearly the same shape.
DistanceFit fit_distances(const DistanceCounts& counts, size_t least, size_t most) {
  const double total = std::accumulate(counts.begin() + least, counts.begin() + most + 1, 0.0);
  const auto misfit = [&](double at_least, double at_most) {
    std::vector<double> log_weights;
    double sum = 0;
    for (size_t r = least; r <= most; ++r) {
      const double d =
          std::lerp(at_least, at_most, static_cast<double>(r - least) / (most - least));
      log_weights.push_back(std::lgamma(d + 1) - std::lgamma(r + 1.0) - std::lgamma(d - r + 1) -
                            d * std::numbers::ln2);
      if (counts[r] > 0)
        sum += counts[r] / total * (std::log(counts[r] / total) - log_weights.back());
    }
    return (sum + log_sum_exp(log_weights)) / std::numbers::ln2;
  };
  const double widest = 2.0 * counts.size();
  constexpr int bits = 20;
  const auto best_start = [&](double at_most) {
    const auto with_start = [&](double at_least) { return misfit(at_least, at_most); };
    const double lowest = std::max({0.0, 2.0 * least - 1, at_most - 2.0 * (most - least)});
    return boost::math::tools::brent_find_minima(with_start, lowest, widest, bits);
  };
  // The misfit can have several minima, so a scan comes first.
  constexpr int steps = 40;
  const double lowest = most - 0.9;
  const double step = (std::min(widest, 4.0 * most) - lowest) / steps;
  std::pair<double, double> best{INFINITY, 0};
  for (int i = 1; i < steps; ++i)
    best = std::min(best, {best_start(lowest + i * step).second, lowest + i * step});
  const auto [at_most, left] =
      boost::math::tools::brent_find_minima([&](double end) { return best_start(end).second; },
                                            best.second - step, best.second + step, bits);
  const double at_least = best_start(at_most).first;
  const double slope = (at_most - at_least) / (most - least);
  return {at_least - slope * least, slope, left};
}

Estimate with_jackknife_error(double value, const std::vector<double>& left_out) {
  return {value, mean_with_error(left_out).error * (left_out.size() - 1)};
}

}  // namespace

BinaryDimension binary_dimension(const BitMatrix& states, bool recording, RandomKey key,
                                 Checkpoint& checkpoint) {
  std::vector<size_t> order(states.rows());
  std::iota(order.begin(), order.end(), 0);
  if (!recording) Random(key).shuffle(std::span(order));
  const size_t stretch = states.rows() / dimension_blocks;
  std::vector<DistanceCounts> blocks;
  DistanceCounts all(states.columns() + 1);
  for (size_t block = 0; block < dimension_blocks; ++block) {
    std::vector<size_t> rows(std::min<size_t>(stretch, 1000));
    for (size_t i = 0; i < rows.size(); ++i)
      rows[i] = order[block * stretch + i * stretch / rows.size()];
    blocks.push_back(count_distances(select_rows(states, rows), checkpoint));
    std::ranges::transform(all, blocks.back(), all.begin(), std::plus());
  }
  std::vector<double> up_to(all.size());
  std::partial_sum(all.begin(), all.end(), up_to.begin());
  const auto quantile = [&](double share) {
    return static_cast<size_t>(std::ranges::lower_bound(up_to, share * up_to.back()) -
                               up_to.begin());
  };
  // Two parameters and a check of the fit take four distances.
  const size_t least = quantile(1e-3);
  const size_t most = std::max(quantile(0.5), least + 3);
  if (most >= all.size() || all[most] == 0) return {};

  const DistanceFit fit = fit_distances(all, least, most);
  std::vector<double> dimensions;
  std::vector<double> slopes;
  for (DistanceCounts& others : blocks) {
    std::ranges::transform(all, others, others.begin(), std::minus());
    const DistanceFit without = fit_distances(others, least, most);
    dimensions.push_back(without.dimension);
    slopes.push_back(without.slope);
    checkpoint.reach();
  }
  return {with_jackknife_error(fit.dimension, dimensions), with_jackknife_error(fit.slope, slopes),
          fit.misfit};
}

}  // namespace abstrata

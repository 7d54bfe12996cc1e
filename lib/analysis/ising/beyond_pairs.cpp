#include "analysis/ising/beyond_pairs.h"

#include <algorithm>
#include <set>

#include "analysis/ising/model.h"

namespace abstrata {
namespace {

Matrix<int64_t> choose_triplets(size_t units, RandomKey key) {
  std::set<std::vector<size_t>> chosen;
  Random random(key);
  while (chosen.size() < ising_triplet_count(units)) chosen.insert(random.subset(units, 3));
  Matrix<int64_t> triplets(chosen.size(), 3);
  auto place = triplets.values.begin();
  for (const auto& triplet : chosen) place = std::ranges::copy(triplet, place).out;
  return triplets;
}

BeyondPairs measure_beyond_pairs(const BitMatrix& states, const Matrix<int64_t>& triplets) {
  const auto rows = static_cast<double>(states.rows());
  BeyondPairs result{std::vector<double>(triplets.rows), std::vector<double>(states.columns() + 1)};
  for (size_t row = 0; row < states.rows(); ++row) ++result.active[count_ones(states.row(row))];
  for (double& share : result.active) share /= rows;

  const Moments m = moments_of(states);
  const BitMatrix columns = transposed(states);
  std::vector<uint64_t> all_three(columns.words_per_row());
  for (size_t index = 0; index < triplets.rows; ++index) {
    const size_t i = triplets(index, 0);
    const size_t j = triplets(index, 1);
    const size_t k = triplets(index, 2);
    for (size_t word = 0; word < all_three.size(); ++word) {
      all_three[word] = columns.row(i)[word] & columns.row(j)[word] & columns.row(k)[word];
    }
    result.triplets[index] = static_cast<double>(count_ones(all_three)) / rows - m(i, i) * m(j, k) -
                             m(j, j) * m(i, k) - m(k, k) * m(i, j) +
                             2 * m(i, i) * m(j, j) * m(k, k);
  }
  return result;
}

double rms_difference(std::span<const double> left, std::span<const double> right) {
  double squares = 0;
  for (size_t i = 0; i < left.size(); ++i) squares += (left[i] - right[i]) * (left[i] - right[i]);
  return left.empty() ? 0 : std::sqrt(squares / static_cast<double>(left.size()));
}

BeyondPairsDistance distance_between(const BeyondPairs& left, const BeyondPairs& right) {
  BeyondPairsDistance distance{.triplets = rms_difference(left.triplets, right.triplets)};
  for (size_t i = 0; i < left.active.size(); ++i) {
    distance.active += std::abs(left.active[i] - right.active[i]) / 2;
  }
  return distance;
}

BitMatrix every_other_row(const BitMatrix& states, size_t first) {
  std::vector<size_t> rows;
  for (size_t row = first; row < states.rows(); row += 2) rows.push_back(row);
  return select_rows(states, rows);
}

}  // namespace

BeyondPairsComparison compare_beyond_pairs(const BitMatrix& data, const BitMatrix& drawn,
                                           RandomKey key) {
  BeyondPairsComparison result{choose_triplets(data.columns(), key)};
  const Matrix<int64_t>& triplets = result.triplet_units;
  result.of_data = measure_beyond_pairs(data, triplets);
  result.of_model = measure_beyond_pairs(drawn, triplets);
  result.triplet_rms = rms_difference(result.of_data.triplets, std::vector<double>(triplets.rows));
  result.error = distance_between(result.of_data, result.of_model);
  // Samples of a and b rows differ in proportion to the root of 1 / a + 1 / b.
  const BeyondPairsDistance of_halves =
      distance_between(measure_beyond_pairs(every_other_row(drawn, 0), triplets),
                       measure_beyond_pairs(every_other_row(drawn, 1), triplets));
  const double scale =
      std::sqrt(1 + static_cast<double>(drawn.rows()) / static_cast<double>(data.rows())) / 2;
  result.noise = {scale * of_halves.triplets, scale * of_halves.active};
  return result;
}

}  // namespace abstrata

#include "analysis/ising/measures/beyond_pairs.h"

#include <algorithm>
#include <array>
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
  BeyondPairs result{std::vector<double>(triplets.rows), count_shares(states)};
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
  return {rms_difference(left.triplets, right.triplets),
          total_variation(left.active, right.active)};
}

BitMatrix every_other_row(const BitMatrix& states, size_t first) {
  std::vector<size_t> rows;
  for (size_t row = first; row < states.rows(); row += 2) rows.push_back(row);
  return select_rows(states, rows);
}

/// How far a recording's statistics lie from those of an endless one: half the distance between
/// halves that are made of long stretches.
BeyondPairsDistance noise_of_recording(const BitMatrix& states, const Matrix<int64_t>& triplets,
                                       RandomKey key) {
  constexpr size_t splits = 8;
  const size_t stretches = std::min<size_t>(states.rows(), 32);
  Random random(key);
  BeyondPairsDistance noise;
  for (size_t split = 0; split < splits; ++split) {
    const std::vector<size_t> order = random.permutation(stretches);
    std::array<std::vector<size_t>, 2> halves;
    for (size_t row = 0; row < states.rows(); ++row) {
      halves[order[row * stretches / states.rows()] % 2].push_back(row);
    }
    const BeyondPairsDistance apart =
        distance_between(measure_beyond_pairs(select_rows(states, halves[0]), triplets),
                         measure_beyond_pairs(select_rows(states, halves[1]), triplets));
    noise.triplets += apart.triplets / (2 * splits);
    noise.active += apart.active / (2 * splits);
  }
  return noise;
}

}  // namespace

double total_variation(std::span<const double> left, std::span<const double> right) {
  double sum = 0;
  for (size_t i = 0; i < left.size(); ++i) sum += std::abs(left[i] - right[i]) / 2;
  return sum;
}

BeyondPairsComparison compare_beyond_pairs(const BitMatrix& data, const BitMatrix& drawn,
                                           bool recording, RandomKey key) {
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
  if (recording && data.rows() > 1) {
    const BeyondPairsDistance own = noise_of_recording(data, triplets, key.with("halves"));
    result.noise = {
        std::max(result.noise.triplets, std::hypot(own.triplets, of_halves.triplets / 2)),
        std::max(result.noise.active, std::hypot(own.active, of_halves.active / 2))};
  }
  return result;
}

}  // namespace abstrata

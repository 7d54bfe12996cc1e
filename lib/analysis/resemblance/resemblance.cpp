#include "analysis/resemblance/resemblance.h"

#include <bit>
#include <map>
#include <numeric>

#include "analysis/algebra/eigenpairs.h"
#include "kernels/counts/pair_counts.h"

namespace abstrata {
namespace {

constexpr size_t most_compared_rows = 10'000;

std::vector<size_t> first_numbers(size_t count) {
  std::vector<size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<double> shares_of_ones(const BitMatrix& bits) {
  std::vector<double> shares;
  for (const size_t count : column_counts(bits)) shares.push_back(1.0 * count / bits.rows());
  return shares;
}

void compare_means(const BitMatrix& samples, const BitMatrix& data, Resemblance& found) {
  found.data_means = shares_of_ones(data);
  found.sample_means = shares_of_ones(samples);
  double distance = 0;
  double data_variance = 0;
  double sample_variance = 0;
  for (size_t i = 0; i < data.columns(); ++i) {
    distance += std::pow(found.sample_means[i] - found.data_means[i], 2);
    data_variance += found.data_means[i] * (1 - found.data_means[i]);
    sample_variance += found.sample_means[i] * (1 - found.sample_means[i]);
  }
  found.mean_gap = std::sqrt(distance / data.columns());
  found.chance_mean_gap = std::sqrt(data_variance / samples.rows() / data.columns());
  if (data_variance == 0) return;
  found.offset = std::max(0.0, distance / data_variance - 1.0 / samples.rows());
  found.spread = sample_variance / data_variance;
}

Matrix<double> covariance_of_bits(const BitMatrix& bits) {
  const Matrix<size_t> counts = pair_counts(bits);
  const double rows = bits.rows();
  Matrix<double> covariance(counts.rows, counts.columns);
  for (size_t i = 0; i < counts.rows; ++i) {
    for (size_t j = 0; j < counts.rows; ++j) {
      covariance(i, j) = counts(i, j) / rows - counts(i, i) / rows * (counts(j, j) / rows);
    }
  }
  return covariance;
}

void compare_pairs(const Matrix<double>& of_samples, const Matrix<double>& of_data,
                   Resemblance& found) {
  double both = 0;
  double data_squares = 0;
  double sample_squares = 0;
  for (size_t i = 0; i < of_data.rows; ++i) {
    for (size_t j = 0; j < i; ++j) {
      both += of_data(i, j) * of_samples(i, j);
      data_squares += of_data(i, j) * of_data(i, j);
      sample_squares += of_samples(i, j) * of_samples(i, j);
    }
  }
  if (data_squares == 0) return;
  found.pair_slope = both / data_squares;
  found.pair_correlation = sample_squares > 0 ? both / std::sqrt(data_squares * sample_squares) : 0;
}

void compare_components(const Matrix<double>& of_samples, const Eigenpairs& of_data,
                        Resemblance& found) {
  double sample_total = 0;
  double data_total = 0;
  for (size_t k = 0; k < of_data.vectors.rows && of_data.values[k] > 1e-9; ++k) {
    const std::span<const double> vector = of_data.vectors.row(k);
    double variance = 0;
    for (size_t i = 0; i < vector.size(); ++i) {
      variance +=
          vector[i] * std::inner_product(vector.begin(), vector.end(), &of_samples(i, 0), 0.0);
    }
    found.component_spreads.push_back(variance / of_data.values[k]);
    sample_total += variance;
    data_total += of_data.values[k];
  }
  if (data_total > 0) found.leading_spread = sample_total / data_total;
}

Matrix<double> first_two_components(const BitMatrix& bits, const Matrix<double>& vectors) {
  Matrix<double> points(std::min(bits.rows(), most_pictured_points), 2);
  for (size_t point = 0; point < points.rows; ++point) {
    for (size_t k = 0; k < std::min<size_t>(2, vectors.rows); ++k) {
      for_each_set_bit(bits.row(point), [&](size_t i) { points(point, k) += vectors(k, i); });
    }
  }
  return points;
}

/// In random order.
std::vector<size_t> random_row_numbers(size_t rows, size_t most, RandomKey key) {
  Random random(key);
  std::vector<size_t> chosen = random.subset(rows, std::min(rows, most));
  random.shuffle(std::span(chosen));
  return chosen;
}

}  // namespace

Resemblance compare_with_data(const BitMatrix& samples, const BitMatrix& data, RandomKey key) {
  const BitMatrix made =
      select_rows(samples, first_numbers(std::min(samples.rows(), most_compared_rows)));
  const BitMatrix real =
      select_rows(data, random_row_numbers(data.rows(), most_compared_rows, key));
  Resemblance found;
  compare_means(made, real, found);
  if (std::isnan(found.spread)) return found;

  std::vector<size_t> columns = first_numbers(data.columns());
  std::ranges::stable_sort(columns, {},
                           [&](size_t i) { return std::abs(found.data_means[i] - 0.5); });
  columns.resize(std::min<size_t>(columns.size(), 512));
  const BitMatrix made_part = select_columns(made, columns);
  const BitMatrix real_part = select_columns(real, columns);
  const Matrix<double> of_samples = covariance_of_bits(made_part);
  Matrix<double> of_data = covariance_of_bits(real_part);
  compare_pairs(of_samples, of_data, found);

  Checkpoint unsaved;
  const Eigenpairs pairs =
      decompose_symmetric(of_data, std::min<size_t>(3, columns.size()), unsaved);
  compare_components(of_samples, pairs, found);
  found.data_points = first_two_components(real_part, pairs.vectors);
  found.sample_points = first_two_components(made_part, pairs.vectors);
  return found;
}

std::vector<LabelShare> label_shares(const BitMatrix& samples, const BitMatrix& data,
                                     std::span<const int64_t> labels, RandomKey key) {
  if (labels.empty()) return {};
  std::map<int64_t, LabelShare> shares;
  for (const int64_t label : labels) shares[label].in_data += 1.0 / labels.size();
  const std::vector<size_t> known = random_row_numbers(data.rows(), 2000, key);
  const size_t count = std::min<size_t>(samples.rows(), 1000);
  for (size_t sample = 0; sample < count; ++sample) {
    // Each search starts elsewhere, so that equally near rows take turns.
    std::pair<int, size_t> nearest{INT32_MAX, 0};
    for (size_t i = 0; i < known.size(); ++i) {
      const size_t row = known[(i + sample * known.size() / count) % known.size()];
      int distance = 0;
      for (size_t word = 0; word < data.words_per_row(); ++word) {
        distance += std::popcount(samples.row(sample)[word] ^ data.row(row)[word]);
      }
      if (distance < nearest.first) nearest = {distance, row};
    }
    shares[labels[nearest.second]].in_samples += 1.0 / count;
  }
  std::vector<LabelShare> result;
  result.reserve(shares.size());
  for (const auto& [label, share] : shares)
    result.push_back({label, share.in_data, share.in_samples});
  return result;
}

}  // namespace abstrata

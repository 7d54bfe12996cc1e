#include "network/learning/metric.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/floats/low_rank.h"
#include "kernels/floats/matrix_product.h"
#include "network/propagation.h"
#include "network/sampling/chains.h"

namespace abstrata {
namespace {

Matrix<float> bits_as_floats(const BitMatrix& bits) {
  Matrix<float> values(bits.rows(), bits.columns());
  for (size_t row = 0; row < bits.rows(); ++row) {
    for_each_set_bit(bits.row(row), [&](size_t i) { values(row, i) = 1; });
  }
  return values;
}

float sum_of_products(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

Matrix<float> as_row(const std::vector<float>& values) {
  Matrix<float> row(1, values.size());
  row.values = values;
  return row;
}

}  // namespace

Metric::Metric(const BitMatrix& data, size_t units, RandomKey key)
    : visible(data.columns(), 16, key.with("visible")), hidden(units, 8, key.with("hidden")) {
  double variance = 0;
  for (const double mean : column_means(data)) variance += mean * (1 - mean) / data.columns();
  visible.fit(bits_as_floats(some_rows(data, 2048, key.with("rows"))), 6,
              static_cast<float>(std::max(variance, 0.01)));
}

void Metric::refit(const RoundedRbm& model, const BitMatrix& data, RandomKey key) {
  // A hidden unit that the data leave undecided varies by 1/4 on its own.
  hidden.fit(unit_probabilities(model, some_rows(data, 512, key)), 1, 0.25F);
}

void Metric::decay(PanelledRbm& rbm, float amount) const {
  const Matrix<float> weights = rbm.plain().weights;
  const Matrix<float> by_unit = visible.scaled(flipped(hidden.scaled(weights)));
  const Matrix<float> by_input = flipped(by_unit);
  // The centred biases stay as they are.
  const Matrix<float> visible_shift = product(as_row(hidden.mean), by_unit);
  const Matrix<float> hidden_shift = product(as_row(visible.mean), by_input);
  for (size_t i = 0; i < weights.rows; ++i) {
    rbm.visible_bias[i] += amount * visible_shift(0, i);
    for (size_t j = 0; j < weights.columns; ++j) rbm.weights(i, j) -= amount * by_input(i, j);
  }
  for (size_t j = 0; j < weights.columns; ++j) rbm.hidden_bias[j] += amount * hidden_shift(0, j);
}

WhitenedGradient::WhitenedGradient(const Metric& metric)
    : metric_(metric), visible_vectors_(metric.visible.mean.size(), panel_width) {
  const Whitening& side = metric.visible;
  const Matrix<float> scaled_mean = side.scaled(as_row(side.mean));
  for (size_t k = 0; k <= side.cuts.size(); ++k) {
    const auto vector = k < side.cuts.size() ? side.directions.row(k) : scaled_mean.row(0);
    for (size_t i = 0; i < vector.size(); ++i) visible_vectors_(i, k) = vector[i];
    mean_products_.push_back(sum_of_products(vector, side.mean));
  }
}

// With t = y / rows for the data and -y / chains for the model, the weights' direction is the sum
// of x t^T. That is v t^T, which the bits select, less a correction for the mean and each cut.
// Stored biases are uncentred, so each also takes the weights' change times the other side's mean.
AscentDirection WhitenedGradient::direction(const BatchSamples& samples) {
  whiten_visible(samples, whiten_hidden(samples));
  // The kernel's tables for so many samples at a time stay in the nearest cache.
  constexpr size_t samples_in_part = 128;
  const size_t count = samples.visible.rows();
  by_input_.resize((count + samples_in_part - 1) / samples_in_part);
  AscentDirection result{{}, visible_bias_, hidden_bias_};
  for (size_t first = 0; first < count; first += samples_in_part) {
    BitMatrix part(std::min(samples_in_part, count - first), samples.visible.columns());
    copy_rows(samples.visible, first, part.rows(), part, 0);
    const BitMatrix& selectors = by_input_[first / samples_in_part] = transposed(part);
    result.weights.push_back({selectors, terms_, unit_, {}, first});
  }
  result.weights.back().corrections = corrections_;
  return result;
}

/// Sets `terms_` to t / `unit_`. Returns each x's share in the direction of the visible biases.
std::vector<float> WhitenedGradient::whiten_hidden(const BatchSamples& samples) {
  const Whitening& side = metric_.hidden;
  const size_t rank = side.cuts.size();
  const size_t rows = samples.visible.rows();
  const size_t chains = rows - samples.data_rows;
  Matrix<float> vectors(rank + 1, whole_panels(side.mean.size()));
  std::vector<float> mean_products(rank + 1);
  for (size_t k = 0; k <= rank; ++k) {
    const auto vector = k < rank ? side.directions.row(k) : std::span(side.mean);
    std::ranges::copy(vector, vectors.row(k).begin());
    mean_products[k] = sum_of_products(vector, side.mean);
  }
  const auto fewer = static_cast<float>(std::min(samples.data_rows, chains));
  unit_ = 1 / (largest_term * fewer);

  Matrix<float> factors = project_terms(samples.hidden, rows, vectors);
  std::vector<float> scales(rows);
  std::vector<float> bias_shares(rows);
  for (size_t row = 0; row < rows; ++row) {
    const bool is_data = row < samples.data_rows;
    scales[row] = fewer / (is_data ? samples.data_rows : chains);
    const float one = scales[row] * (is_data ? largest_term : -largest_term);
    float along_mean = scales[row] * factors(row, rank);
    for (size_t k = 0; k < rank; ++k) {
      factors(row, k) = side.cuts[k] * (one * mean_products[k] - scales[row] * factors(row, k));
    }
    factors(row, rank) = -one;
    along_mean += sum_of_products(factors.row(row), mean_products);
    bias_shares[row] = unit_ * (one * side.level - along_mean);
  }
  if (terms_.rows() != samples.hidden.rows()) terms_ = samples.hidden;
  shift_terms(samples.hidden, scales, factors, vectors, 2 * largest_term - 1, terms_);
  return bias_shares;
}

void WhitenedGradient::whiten_visible(const BatchSamples& samples,
                                      const std::vector<float>& bias_shares) {
  const Whitening& side = metric_.visible;
  const size_t rank = side.cuts.size();
  const Matrix<float> products = selected_row_sums(samples.visible, visible_vectors_);
  // Columns: what x lacks of each direction and of the mean, then t's share in the hidden biases.
  Matrix<float> factors(products.rows,
                        (rank + 1) / combined_together * combined_together + combined_together);
  std::vector<float> lacking(rank + 1);
  visible_bias_.assign(side.mean.size(), 0);
  for (size_t row = 0; row < products.rows; ++row) {
    for (size_t k = 0; k < rank; ++k) {
      factors(row, k) = unit_ * side.cuts[k] * (products(row, k) - mean_products_[k]);
    }
    factors(row, rank) = unit_;
    factors(row, rank + 1) = unit_ * (side.level - products(row, rank) + mean_products_[rank]);
    const float share = bias_shares[row];
    for (size_t k = 0; k <= rank; ++k) lacking[k] += share / unit_ * factors(row, k);
    for_each_set_bit(samples.visible.row(row), [&](size_t i) { visible_bias_[i] += share; });
  }
  combined_ = combine_terms(factors, terms_);
  hidden_bias_.assign(combined_.row(rank + 1).begin(), combined_.row(rank + 1).end());
  corrections_.clear();
  for (size_t k = 0; k <= rank; ++k) {
    const auto vector = k < rank ? side.directions.row(k) : std::span(side.mean);
    corrections_.push_back({vector, combined_.row(k)});
    for (size_t i = 0; i < vector.size(); ++i) visible_bias_[i] -= lacking[k] * vector[i];
  }
}

}  // namespace abstrata

#include "network/learning/batch_gradient.h"

#include <array>
#include <numeric>

// The loops over the 32 columns of a panel are written so that compilers turn them into vector
// code without changing the order of any sum.

namespace abstrata {
namespace {

/// `unit` times the sum of the first `rows` rows.
std::vector<float> summed_rows(const Panels<int16_t>& terms, size_t rows, float unit) {
  std::vector<float> result(whole_panels(terms.columns()));
  for (size_t panel = 0; panel < terms.panels(); ++panel) {
    std::array<int32_t, panel_width> sums{};
    for (size_t row = 0; row < rows; ++row) {
      const int16_t* const line = terms.line(panel, row);
#pragma GCC unroll 4
      for (size_t i = 0; i < panel_width; ++i) sums[i] += line[i];
    }
    for (size_t i = 0; i < panel_width; ++i) result[panel * panel_width + i] = sums[i] * unit;
  }
  return result;
}

/// The ones among the first `split` bits of each row, less those among the rest, over `split`.
std::vector<float> excess_of_ones(const BitMatrix& bits, size_t split) {
  std::vector<float> excess(bits.rows());
  const uint64_t below_split = (uint64_t{1} << (split % 64)) - 1;
  for (size_t row = 0; row < bits.rows(); ++row) {
    const std::span<const uint64_t> words = bits.row(row);
    const size_t first = count_ones(words.first(split / 64)) +
                         static_cast<size_t>(std::popcount(words[split / 64] & below_split));
    excess[row] = (2.0F * first - count_ones(words)) / split;
  }
  return excess;
}

float inner_product(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

/// Adds `factor` times a row of `terms` to `sums`, and returns that row's product with `other`.
float add_and_project(const Panels<int16_t>& terms, size_t row, float factor,
                      float* __restrict sums, const float* __restrict other) {
  std::array<float, panel_width> products{};
  for (size_t panel = 0; panel < terms.panels(); ++panel) {
    const int16_t* const line = terms.line(panel, row);
    for (size_t i = 0; i < panel_width; ++i) {
      sums[panel * panel_width + i] += factor * line[i];
      products[i] += other[panel * panel_width + i] * line[i];
    }
  }
  return std::accumulate(products.begin(), products.end(), 0.0F);
}

}  // namespace

BatchGradient::BatchGradient(const BatchSamples& samples)
    : samples_(samples),
      by_input_(transposed(samples.visible)),
      unit_(1.0F / (largest_term * samples.data_rows)) {
  visible_bias_ = excess_of_ones(by_input_, samples.data_rows);
  hidden_bias_ = summed_rows(samples.hidden, samples.visible.rows(), unit_);
}

// With G the plain gradient of the weights, m and n the visible and hidden means, and dv and dh the
// plain gradients of the biases, the centred gradients are
//
//     C = G - m dh^T - dv n^T,    dv - C n,    dh - C^T m.
//
// G is a sum of outer products, one for each row of the samples, so G n and G^T m need no G.
void BatchGradient::centre(std::span<const float> input_means) {
  visible_excess_ = visible_bias_;
  hidden_excess_ = hidden_bias_;
  hidden_means_ = summed_rows(samples_.hidden, samples_.data_rows, unit_);
  corrections_ = {{input_means, hidden_excess_}, {visible_excess_, hidden_means_}};

  for (size_t row = 0; row < samples_.visible.rows(); ++row) {
    float overlap = 0;
    for_each_set_bit(samples_.visible.row(row), [&](size_t i) { overlap += input_means[i]; });
    const float projection = unit_ * add_and_project(samples_.hidden, row, -unit_ * overlap,
                                                     hidden_bias_.data(), hidden_means_.data());
    for_each_set_bit(samples_.visible.row(row), [&](size_t i) { visible_bias_[i] -= projection; });
  }
  for (const auto& [left, right] : corrections_) {
    const float right_overlap = inner_product(right, hidden_means_);
    const float left_overlap = inner_product(left, input_means);
    for (size_t i = 0; i < left.size(); ++i) visible_bias_[i] += left[i] * right_overlap;
    for (size_t j = 0; j < right.size(); ++j) hidden_bias_[j] += right[j] * left_overlap;
  }
}

}  // namespace abstrata

#pragma once

#include <vector>

#include "kernels/ascent.h"

namespace abstrata {

/// What the gradient is made of: a row for each data row of a batch, then one for each chain.
struct BatchSamples {
  BatchSamples(size_t data_rows, size_t inputs, size_t units)
      : visible(2 * data_rows, inputs), hidden((2 * data_rows + 15) / 16 * 16, units) {}

  size_t data_rows() const { return visible.rows() / 2; }

  BitMatrix visible;
  /// The hidden units' probabilities times `largest_term`, negated for the chains.
  Panels<int16_t> hidden;
};

/// The gradient of the log-likelihood: means over the data less means over the chains.
class BatchGradient {
 public:
  explicit BatchGradient(const BatchSamples& samples);

  /// Makes it the gradient of the model whose units are measured from their means: `input_means`,
  /// and those of the hidden units over this batch's data. The parameters stay uncentred.
  void centre(std::span<const float> input_means);

  /// Valid while this object and the samples are.
  Gradient weights() const { return {by_input_, samples_.hidden, unit_, corrections_}; }

  std::vector<float> visible_bias;
  std::vector<float> hidden_bias;  ///< Padded to whole panels.

 private:
  const BatchSamples& samples_;
  BitMatrix by_input_;
  float unit_;
  std::vector<float> visible_excess_;  // The uncentred gradients of the biases.
  std::vector<float> hidden_excess_;
  std::vector<float> hidden_means_;
  std::vector<OuterProduct> corrections_;
};

}  // namespace abstrata

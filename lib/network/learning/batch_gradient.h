#pragma once

#include <span>
#include <vector>

#include "kernels/fields/ascent.h"

namespace abstrata {

/// What the gradient is made of: a row for each data row of a batch, then one for each chain.
struct BatchSamples {
  BatchSamples() = default;
  BatchSamples(size_t batch_rows, size_t chains, size_t inputs, size_t units)
      : data_rows(batch_rows),
        visible(batch_rows + chains, inputs),
        hidden((batch_rows + chains + 15) / 16 * 16, units) {}

  size_t data_rows = 0;
  BitMatrix visible;
  /// The hidden units' probabilities times `largest_term`, negated for the chains.
  Panels<int16_t> hidden;
};

/// Which way the parameters move. It refers to the object that gave it.
struct AscentDirection {
  std::vector<Gradient> weights;  ///< Its parts. With momentum or decay there is only one.
  std::span<const float> visible_bias;
  std::span<const float> hidden_bias;
};

/// The gradient of the log-likelihood: means over the data less means over as many chains.
class BatchGradient {
 public:
  explicit BatchGradient(const BatchSamples& samples);

  /// Makes it the gradient of the model whose units are measured from their means: `input_means`,
  /// and those of the hidden units over this batch's data. The parameters stay uncentred.
  void centre(std::span<const float> input_means);

  /// Valid while this object and the samples are.
  AscentDirection direction() const {
    return {{{by_input_, samples_.hidden, unit_, corrections_}}, visible_bias_, hidden_bias_};
  }

 private:
  const BatchSamples& samples_;
  BitMatrix by_input_;
  float unit_;
  std::vector<float> visible_bias_;
  std::vector<float> hidden_bias_;     // Padded to whole panels.
  std::vector<float> visible_excess_;  // The uncentred gradients of the biases.
  std::vector<float> hidden_excess_;
  std::vector<float> hidden_means_;
  std::vector<OuterProduct> corrections_;
};

}  // namespace abstrata

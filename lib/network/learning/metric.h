#pragma once

#include <vector>

#include "network/learning/batch_gradient.h"
#include "network/learning/whitening.h"
#include "network/rounded_rbm.h"

namespace abstrata {

/// The measure by which the tempered method turns a gradient into a step. The likelihood curves far
/// more along the leading components of the two sides than along the rest. Scaling those down lets
/// the rest learn fast, while the weights of clusters move slowly enough to be followed.
///
/// With x = P (v - mean) and y = Q (h - mean) the whitened sides, the direction is the data's mean
/// less the model's of x y^T for the weights, of x times the hidden level for the centred visible
/// biases, and of y times the visible level for the centred hidden ones.
struct Metric {
  /// Fits the visible side to `data`.
  Metric(const BitMatrix& data, size_t units, RandomKey key);

  /// Fits the hidden side to `model`, on some rows of `data`.
  void refit(const RoundedRbm& model, const BitMatrix& data, RandomKey key);

  /// The total variance of one row's gradient.
  double noise() const {
    return (visible.variance + visible.level) * (hidden.variance + hidden.level);
  }

  /// Makes a step of size `amount` down the gradient of half the weights' squared norm.
  void decay(PanelledRbm& rbm, float amount) const;

  void serialise(auto& archive) { archive(visible, hidden); }

  Whitening visible;
  Whitening hidden;
};

/// The gradient of the log-likelihood in a metric, for any numbers of rows and chains.
class WhitenedGradient {
 public:
  explicit WhitenedGradient(const Metric& metric);

  /// Valid until the next call.
  AscentDirection direction(const BatchSamples& samples);

 private:
  std::vector<float> whiten_hidden(const BatchSamples& samples);
  void whiten_visible(const BatchSamples& samples, const std::vector<float>& bias_shares);

  const Metric& metric_;
  Panels<float> visible_vectors_;     // Columns: the directions, then P mean.
  std::vector<float> mean_products_;  // Of the visible mean with each of those.
  std::vector<BitMatrix> by_input_;
  Panels<int16_t> terms_;
  float unit_ = 0;
  Matrix<float> combined_;
  std::vector<OuterProduct> corrections_;
  std::vector<float> visible_bias_;
  std::vector<float> hidden_bias_;
};

}  // namespace abstrata

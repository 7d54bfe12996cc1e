#pragma once

#include <span>

#include "core/bit_matrix.h"
#include "kernels/panels.h"

namespace abstrata {

/// A neural autoregressive distribution estimator (Larochelle and Murray 2011) with direct
/// connections. Input 0 is always 1, input k > 0 is unit k - 1 less its mean, and unit i has the
/// log-odds
///
///     base_i + sum over k <= i of direct(i, k) x_k
///            + sum over h of outputs(i, h) max(0, sum over k <= i of inputs(k, h) x_k).
struct NadeWeights {
  NadeWeights() = default;
  /// All zero. `hidden` is a multiple of 32. The rows are padded to a multiple of 8.
  NadeWeights(size_t units, size_t hidden);

  void serialise(auto& archive) { archive(inputs, outputs, direct); }

  Panels<float> inputs;
  Panels<float> outputs;
  Panels<float> direct;
};

/// Rows on their way through the network. Whatever is summed lies across vectors and not along
/// them, so that their width changes no bit.
struct NadeBatch {
  /// `rows` is a multiple of 32.
  NadeBatch(const NadeWeights& weights, size_t rows);

  /// `bits` has a column for each input. `means` is padded with zeros to whole panels.
  void load(const BitMatrix& bits, std::span<const float> means);

  /// Sets `signals` to the log-odds, and `hidden`, for one panel of rows.
  void predict(const NadeWeights& weights, std::span<const float> base, size_t panel);

  /// After `predict`: writes -log2 of the probability of each of the panel's rows.
  void write_costs(size_t panel, std::span<double, panel_width> costs) const;

  /// After `predict`: turns the log-odds into each unit's value less its probability.
  void find_errors(size_t panel);

  // After `find_errors` on every panel, these add the gradient of the batch's log-likelihood to one
  // panel of weights.
  void add_hidden_gradient(const NadeWeights& weights, size_t panel, NadeWeights& gradient) const;
  void add_direct_gradient(size_t panel, NadeWeights& gradient) const;

  size_t units = 0;
  Panels<float> by_row;    ///< Rows x inputs.
  Panels<float> by_input;  ///< Inputs x rows.
  Panels<float> signals;   ///< Units x rows.
  Panels<float> hidden;    ///< Rows x hidden units: their sums over all the inputs.
};

}  // namespace abstrata

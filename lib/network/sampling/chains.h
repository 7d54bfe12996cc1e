#pragma once

#include <span>
#include <vector>

#include "network/rounded_rbm.h"

namespace abstrata {

/// One random stream for each of `count` chains.
std::vector<RandomLanes> chain_streams(size_t count, RandomKey key);

/// Markov chains of one RBM, a row each. A chain's draws depend on its own stream alone, so chains
/// can be grouped in any way. The model and the streams must outlive this object.
class Chains {
 public:
  /// Makes a chain for each stream, with all units off.
  Chains(const RoundedRbm& model, std::span<RandomLanes> streams);

  size_t count() const { return streams_.size(); }
  std::span<RandomLanes> streams() const { return streams_; }

  /// The log-odds of each side's units given the other side, at the model's scale.
  const Panels<int16_t>& hidden_fields() { return up_.update(model_->up(), visible); }
  const Panels<int16_t>& visible_fields() { return down_.update(model_->down(), hidden); }

  /// Each draws one side given the other.
  void draw_hidden() { up_.draw(model_->up(), visible, model_->scale(), streams_, hidden); }
  void draw_visible() { down_.draw(model_->down(), hidden, model_->scale(), streams_, visible); }

  /// The same from other fields, or from those at hand.
  void draw_hidden(const Panels<int16_t>& fields) {
    draw_bits(fields, model_->scale(), streams_, hidden);
  }
  void draw_visible(const Panels<int16_t>& fields) {
    draw_bits(fields, model_->scale(), streams_, visible);
  }

  /// Draws the hidden units and then the visible ones, `steps` times.
  void gibbs(size_t steps);

  /// Fields are worked out from the units that changed. Call this when the model has changed, or to
  /// save time when the states have been replaced.
  void forget_fields();

  BitMatrix visible;
  BitMatrix hidden;

 private:
  const RoundedRbm* model_;
  std::span<RandomLanes> streams_;
  RowSums up_;
  RowSums down_;
};

/// Copies `count` rows between matrices of the same width.
void copy_rows(const BitMatrix& from, size_t first_from, size_t count, BitMatrix& to,
               size_t first_to);

}  // namespace abstrata

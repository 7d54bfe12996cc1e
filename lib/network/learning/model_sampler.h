#pragma once

#include "network/sampling/chains.h"

namespace abstrata {

/// How the samples are got that stand for the model in the gradient.
class ModelSampler {
 public:
  virtual ~ModelSampler() = default;

  /// Leaves samples in `chains.visible`. These are the update's chains from number `first` on, and
  /// other threads run the rest. `data_fields` are the hidden fields of their share of the batch.
  virtual void draw(Chains& chains, size_t first, const Panels<int16_t>& data_fields) = 0;
};

/// Chains that start at the batch's rows in every update.
class ChainsFromData : public ModelSampler {
 public:
  explicit ChainsFromData(size_t steps) : steps_(steps) {}

  void draw(Chains& chains, size_t /*first*/, const Panels<int16_t>& data_fields) override {
    chains.draw_hidden(data_fields);
    chains.draw_visible();
    chains.gibbs(steps_ - 1);
  }

 private:
  size_t steps_;
};

/// Chains that go on from `states`, and leave their new states there.
class PersistentChains : public ModelSampler {
 public:
  PersistentChains(BitMatrix& states, size_t steps) : states_(states), steps_(steps) {}

  void draw(Chains& chains, size_t first, const Panels<int16_t>& /*data_fields*/) override {
    copy_rows(states_, first, chains.count(), chains.visible, 0);
    chains.forget_fields();
    chains.gibbs(steps_);
    copy_rows(chains.visible, 0, chains.count(), states_, first);
  }

 private:
  BitMatrix& states_;
  size_t steps_;
};

}  // namespace abstrata

#pragma once

#include <span>

#include "network/learning/batch_gradient.h"
#include "network/learning/model_sampler.h"
#include "network/learning/team.h"

namespace abstrata {

/// The two halves of an update, which every method of training shares.
class Trainer {
 public:
  /// All that is passed must outlive this object.
  Trainer(Learner& learner, const BitMatrix& data, ModelSampler& sampler, BatchStreams streams,
          size_t most_threads)
      : data_(data), sampler_(sampler), streams_(streams), team_(learner, streams, most_threads) {}

  /// These rows of the data and the model's samples, each with its hidden probabilities.
  const BatchSamples& sample(std::span<const size_t> rows);

  /// velocity = momentum x velocity + rate x (direction - decay x weights); parameters += velocity.
  void ascend(const AscentDirection& direction, AscentRule rule);

  Team& team() { return team_; }
  const RoundedRbm& model() const { return team_.model(); }

 private:
  const Panels<int16_t>& record(Chains& chains, size_t first, int sign);

  const BitMatrix& data_;
  ModelSampler& sampler_;
  BatchStreams streams_;
  Team team_;
  BatchSamples samples_;
};

}  // namespace abstrata

#pragma once

#include <span>
#include <vector>

#include "network/batch_gradient.h"
#include "network/chains.h"
#include "network/training_options.h"

namespace abstrata {

/// All that one update hands on to the next.
struct TrainingState {
  TrainingState(const Rbm& start, const BitMatrix& data, const TrainingOptions& options,
                RandomKey key);

  void serialise(auto& archive) { archive(rbm, velocity, scale, streams, persistent); }

  PanelledRbm rbm;
  PanelledRbm velocity;  ///< Its weights are empty without momentum.
  FieldScale scale;
  std::vector<RandomLanes> streams;  ///< One for each chain.
  BitMatrix persistent;              ///< The visible states of PCD's chains.
};

/// Makes updates of contrastive divergence. The result is the same on any number of threads.
class Trainer {
 public:
  Trainer(TrainingState& state, const BitMatrix& data, const TrainingOptions& options);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;

  /// One step up the gradient for these rows of the data. It runs a chain for each.
  void update(std::span<const size_t> rows, double rate);

  const RoundedRbm& model() const { return model_; }

 private:
  /// The chains that one thread runs.
  struct Share {
    size_t first;
    Chains chains;
  };

  /// The buffers for batches of one size.
  struct Batch {
    BatchSamples samples;
    std::vector<Share> shares;
  };

  Batch& batch_of(size_t size);
  void sample(Share& share, std::span<const size_t> rows, BatchSamples& samples);
  void ascend(const BatchGradient& gradient, AscentRule rule);

  TrainingState& state_;
  const BitMatrix& data_;
  TrainingOptions options_;
  RoundedRbm model_;
  std::vector<float> input_means_;
  std::vector<Batch> batches_;
  std::vector<Panels<int16_t>> workspaces_;  // One for each thread that updates weights.
};

}  // namespace abstrata

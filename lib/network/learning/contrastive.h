#pragma once

#include <memory>
#include <span>
#include <vector>

#include "network/learning/trainer.h"
#include "network/training_options.h"

namespace abstrata {

/// All that one update of CD or PCD hands on to the next.
struct ContrastiveState {
  ContrastiveState(const Rbm& start, const BitMatrix& data, const TrainingOptions& options,
                   RandomKey key);

  void serialise(auto& archive) { archive(learner, streams, persistent); }

  Learner learner;
  std::vector<RandomLanes> streams;  ///< One for each row of a whole batch, and its chain.
  BitMatrix persistent;              ///< The visible states of PCD's chains.
};

/// Contrastive divergence, plain or persistent.
class ContrastiveMethod {
 public:
  ContrastiveMethod(ContrastiveState& state, const BitMatrix& data, const TrainingOptions& options);

  /// One step up the gradient for these rows of the data.
  void update(std::span<const size_t> rows, double rate);

  const RoundedRbm& model() const { return trainer_.model(); }

 private:
  TrainingOptions options_;
  size_t whole_batch_;
  std::vector<float> input_means_;
  std::unique_ptr<ModelSampler> sampler_;
  Trainer trainer_;
};

}  // namespace abstrata

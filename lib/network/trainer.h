#pragma once

#include <span>
#include <vector>

#include "network/batch_gradient.h"
#include "network/chains.h"
#include "network/training_options.h"

namespace abstrata {

/// The parameters, and how they are moving.
struct Learner {
  void serialise(auto& archive) { archive(rbm, velocity, scale); }

  PanelledRbm rbm;
  PanelledRbm velocity;  ///< Its weights are empty without momentum.
  FieldScale scale;
};

/// All that one update hands on to the next.
struct TrainingState : Learner {
  TrainingState(const Rbm& start, const BitMatrix& data, const TrainingOptions& options,
                RandomKey key);

  void serialise(auto& archive) { archive(static_cast<Learner&>(*this), streams, persistent); }

  std::vector<RandomLanes> streams;  ///< One for each chain.
  BitMatrix persistent;              ///< The visible states of PCD's chains.
};

/// The most threads that a `Trainer` uses, and the memory that each beyond the first takes.
size_t most_training_threads(size_t inputs, size_t units, const TrainingOptions& options);
double training_thread_bytes(size_t inputs, size_t units, const TrainingOptions& options);

/// Makes updates of contrastive divergence. The result is the same on any number of threads.
///
/// Threads share out the chains, but each keeps its own copy of the parameters and makes the whole
/// change to it. Passing changed weights between the cores' caches would cost more.
class Trainer {
 public:
  Trainer(TrainingState& state, const BitMatrix& data, const TrainingOptions& options);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;

  /// One step up the gradient for these rows of the data. It runs a chain for each. `alone` holds
  /// it to one thread. Returns the seconds for which the calling thread worked, not waited.
  double update(std::span<const size_t> rows, double rate, bool alone = false);

  size_t threads() const { return replicas_.size(); }
  const RoundedRbm& model() const { return replicas_.front().model; }

 private:
  /// One thread's copy.
  struct alignas(64) Replica {
    Learner& learner;
    RoundedRbm model;
    Panels<int16_t> workspace;
  };

  /// Chains that are run together, by the thread of their replica.
  struct alignas(64) Share {
    size_t replica;
    size_t first;
    Chains chains;
  };

  /// The buffers for batches of one size, on so many threads.
  struct Batch {
    size_t threads;
    BatchSamples samples;
    std::vector<Share> shares;
  };

  Batch& batch_of(size_t size, size_t threads);
  void sample(Share& share, std::span<const size_t> rows, BatchSamples& samples);
  void ascend(Replica& replica, const BatchSamples& samples, double rate) const;

  TrainingState& state_;
  const BitMatrix& data_;
  TrainingOptions options_;
  std::vector<float> input_means_;
  std::vector<Learner> copies_;
  std::vector<Replica> replicas_;
  bool replicas_current_ = true;
  std::vector<Batch> batches_;
};

}  // namespace abstrata

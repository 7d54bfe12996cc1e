#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "network/learning/core_contention.h"
#include "network/sampling/chains.h"

namespace abstrata {

/// The parameters, and how they are moving.
struct Learner {
  Learner(const Rbm& start, bool with_momentum);

  void serialise(auto& archive) { archive(rbm, velocity, scale); }

  PanelledRbm rbm;
  PanelledRbm velocity;  ///< Its weights are empty without momentum.
  FieldScale scale;
};

/// One thread's copy of the parameters.
struct alignas(64) Replica {
  Learner& learner;
  RoundedRbm model;
  Panels<int16_t> workspace;
};

/// Rows of a batch, and chains, that one thread runs together.
struct alignas(64) Share {
  Chains& chains() { return own_chains ? *own_chains : rows; }

  size_t thread;
  size_t first_row;
  size_t first_chain;
  Chains rows;
  std::optional<Chains> own_chains;  ///< None where each row's chain is its own.
};

/// A random stream for each row of the largest batch, and one for each chain. Without the latter,
/// every row of a batch has a chain, which draws from the row's stream.
struct BatchStreams {
  size_t chains_for(size_t batch_rows) const { return chains.empty() ? batch_rows : chains.size(); }

  std::span<RandomLanes> rows;
  std::span<RandomLanes> chains;
};

/// The threads that make a layer's updates. Results do not depend on their number.
///
/// They share out the sampling, but each keeps its own copy of the parameters and makes the whole
/// change to it. Passing changed weights between the cores' caches would cost more.
class Team {
 public:
  Team(Learner& learner, BatchStreams streams, size_t most_threads);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  size_t threads() const { return replicas_.size(); }
  const RoundedRbm& model() const { return replicas_.front().model; }

  /// An update is one call of each of these two, in this order.
  void for_each_share(size_t batch_rows, const std::function<void(Share&)>& work);
  void for_each_replica(const std::function<void(Replica&)>& work);

  /// Call when the parameters have been changed between updates.
  void follow_learner();

 private:
  /// The shares of batches of one size, on so many threads.
  struct Division {
    size_t batch_rows;
    size_t threads;
    std::vector<Share> shares;
  };

  std::vector<Share>& shares_of(size_t batch_rows, size_t threads);
  void on_each_thread(const std::function<void(size_t thread)>& work);

  BatchStreams streams_;
  std::vector<Learner> copies_;
  std::vector<Replica> replicas_;
  size_t current_replicas_;  ///< The first so many are up to date, and take part in this update.
  std::deque<Division> divisions_;
  CoreContention contention_;
  double seconds_ = 0;
  double working_seconds_ = 0;
};

}  // namespace abstrata

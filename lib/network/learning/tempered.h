#pragma once

#include <span>
#include <vector>

#include "network/learning/balance.h"
#include "network/learning/metric.h"
#include "network/learning/trainer.h"
#include "network/sampling/population.h"
#include "network/training_options.h"

namespace abstrata {

/// How fast the tempered method moves, and when its occasional work falls due.
struct Pace {
  size_t updates = 0;
  size_t next_refit = 0;
  size_t last_move = 0;    ///< The update at which the average last moved.
  double throttle = 0.05;  ///< The share of the scheduled rate that is used.
  double distance = 0;     ///< The variance of ln(learner / average) over the average's states.
  double decay_due = 0;    ///< Weight decay that has yet to be applied.
};

/// All that one update of the tempered method hands on to the next.
struct TemperedState {
  TemperedState(const Rbm& start, const BitMatrix& data, const TrainingOptions& options,
                RandomKey root);

  void serialise(auto& archive) {
    archive(learner, streams_of_rows, streams_of_chains, chains, average, metric, pace);
  }

  RandomKey key;
  Learner learner;
  std::vector<RandomLanes> streams_of_rows;
  std::vector<RandomLanes> streams_of_chains;
  BitMatrix chains;    ///< The visible states of the learner's chains.
  Population average;  ///< The learner's running average.
  Metric metric;
  Pace pace;
};

/// The states that follow the average of such a layer, and their Gibbs steps in each move.
struct PopulationEffort {
  size_t states;
  size_t steps;
};
PopulationEffort population_effort(size_t inputs, size_t units);

/// Training by tempering along its own trajectory.
///
/// A learner takes large, noisy steps with persistent chains. Its running average moves smoothly,
/// so a population can follow that in equilibrium, and count its ln Z. The chains are offered the
/// population's states by the Metropolis rule, which gives each mode its share of them. The result
/// is the average. Nothing depends on how long training will go on.
class TemperedMethod {
 public:
  /// Brings the average to the starting parameters, unless training is under way.
  TemperedMethod(TemperedState& state, const BitMatrix& data, const TrainingOptions& options,
                 Checkpoint& checkpoint);

  /// One step up the gradient for these rows of the data.
  void update(std::span<const size_t> rows);

  /// The model as it stands. Asking changes nothing.
  NormalisedRbm result() const;

 private:
  void refit_metric();
  void exchange_states();
  double next_rate();
  void decay_weights(double rate);
  void move_average();

  TemperedState& state_;
  const BitMatrix& data_;
  TrainingOptions options_;
  std::vector<float> input_means_;
  PersistentChains sampler_;
  Trainer trainer_;
  WhitenedGradient gradient_;
};

}  // namespace abstrata

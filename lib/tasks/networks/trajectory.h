#pragma once

#include <span>
#include <vector>

#include "tasks/networks/train.h"

namespace abstrata {

struct TrajectoryKeys {
  static constexpr auto table = "trajectory";
  void declare(Keys& keys);

  std::vector<size_t> epochs;
};

/// How one layer is trained in one stage: enough to do it again.
struct LayerTraining {
  size_t network = 0;  ///< Its position in the study.
  size_t index = 0;    ///< The layer's in the network.
  TrainingKeys keys;
  TrainingStart start;
};

/// Adds a network for each layer at each of `trajectory.epochs` that falls inside its training.
void plan_trajectories(Study& study, std::span<const LayerTraining> trainings);

}  // namespace abstrata

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "network/training.h"
#include "plan/study.h"

namespace abstrata {

struct TrainingKeys {
  static constexpr auto table = "training";
  void declare(Keys& keys);

  TrainingOptions options;
  std::string method = "cd";
};

/// [training] as `variant` sees it.
TrainingKeys read_training(const Study& study, const std::string& variant);

/// Refuses, as a fault of `key`, a data set on which no network can be trained.
void require_trainable(const Layer& data, const Settings& settings, const std::string& key,
                       std::string_view remedy);

/// Where the training of a layer starts, given its input.
using TrainingStart = std::function<Rbm(const TaskContext&, const BitMatrix& input)>;

/// The start of the training task whose definition has the digest `task`.
TrainingStart random_start(Digest task, size_t width);

/// The task that trains the layer at `place` on `input`.
Task training_task(const std::string& kind, const Place& place, const Layer& input,
                   const TrainingKeys& training, const TrainingStart& start);

/// Adds a training task to the plan, and returns the layer that it produces.
Layer add_trained_layer(Plan& plan, const Task& task, const Layer& input);

/// What layer `index` (from 0) of `network` is trained on.
const Layer& input_of(const Study& study, const Network& network, size_t index);

/// The machine that `task`, a training task among the running task's needs, has stored.
Rbm read_rbm(const TaskContext& context, TaskId task);

}  // namespace abstrata

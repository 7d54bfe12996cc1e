#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "network/training.h"
#include "plan/study.h"

namespace abstrata {

struct TrainingKeys {
  static constexpr auto table = "training";
  void declare(Keys& keys);

  /// With the defaults that depend on the layer's size.
  TrainingOptions options(size_t rows, size_t inputs, size_t units) const;
  bool tempered() const { return method == TrainingMethod::tempered; }

  TrainingMethod method = TrainingMethod::tempered;
  size_t steps = tempered_steps;
  size_t batch = tempered_batch;
  size_t chains = tempered_chains;
  std::optional<size_t> epochs;
  std::optional<double> weight_decay;
  bool test_curve = true;
  TrainingOptions contrastive;  ///< Holds the keys that only CD and PCD have.
  /// If the study names no method: these keys as they were read while CD was the default.
  std::shared_ptr<const TrainingKeys> as_cd;

  // Of a stage that extends a training:
  std::optional<Definition> origin;
  size_t epochs_before = 0;
};

/// The message for a key that was given, and that this method does not have.
std::string why_not_a_key(const TrainingKeys& training);

/// Refuses, as a fault of `key`, a data set on which no network can be trained.
void require_trainable(const Layer& data, const Settings& settings, const std::string& key,
                       std::string_view remedy);

/// Where the training of a layer starts, given its input.
using TrainingStart = std::function<Rbm(const TaskContext&, const BitMatrix& input)>;

/// What keys the random streams of the layer at `place`, as it is first trained on `input`. With
/// the tempered method it is the same for any number of epochs and any test rows.
RandomKey training_key(const Place& place, const Layer& input, const TrainingKeys& training);

/// The start of a layer that is trained with that key.
TrainingStart random_start(RandomKey key, size_t width);

/// The task that trains the layer at `place` on `input`. The tempered method scores `test` on the
/// way, if it is given, and stores its states.
Task training_task(const std::string& kind, const Place& place, const Layer& input,
                   const TrainingKeys& training, const TrainingStart& start,
                   const std::optional<Layer>& test = {});

/// The task that stores a layer like a trained one, from `parameters` that `definition` identifies.
Task given_layer_task(Definition definition, const Place& place, const Layer& input,
                      const TrainingStart& parameters);

/// Adds a training task to the plan, and returns the layer that it produces.
Layer add_trained_layer(Plan& plan, const Task& task, const Layer& input);

/// What layer `index` (from 0) of `network` is trained on.
const Layer& input_of(const Study& study, const Network& network, size_t index);

/// The machine that `task`, a training task among the running task's needs, has stored.
Rbm read_rbm(const TaskContext& context, TaskId task);

}  // namespace abstrata

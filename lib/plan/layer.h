#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/samples.h"
#include "plan/task.h"
#include "settings/settings.h"
#include "statistics/held_out.h"

namespace abstrata {

/// A matrix that analyses can measure: a data set (layer 0), a trained layer, or a user's layer.
struct Layer {
  Place place;
  std::string group;
  SampleFacts facts;
  Digest digest;              ///< Of the content, or of the task that will produce it.
  std::vector<TaskId> needs;  ///< What must be finished before `samples` is called.
  std::function<std::shared_ptr<const Samples>(const TaskContext&)> samples;
  std::shared_ptr<const std::vector<int64_t>> labels;  ///< One for each row, if there are any.

  /// The samples of a binary layer.
  std::shared_ptr<const BitMatrix> bits(const TaskContext& context) const;
};

/// The `samples` of a layer of `width` units whose packed states `task` stores as `array`.
decltype(Layer::samples) stored_states(TaskId task, const StoredArray<uint8_t>& array,
                                       size_t width);

/// The same for every analysis, so that their scores can be compared row by row.
RowSplit held_out_split(const Layer& layer);

/// A task about `layer`, with its kind, place, group (`layer.group`/`kind`) and needs set, and a
/// definition that covers `kind`, `version` and the layer's content.
Task task_on(const Layer& layer, const std::string& kind, int version);

struct DataSet {
  Layer train;
  std::optional<Layer> test;       ///< Rows that no training sees. Not among the study's `layers`.
  std::vector<std::string> parts;  ///< Of a union.
};

/// A trained stack of RBMs.
struct Network {
  std::string data;
  std::string variant;
  int64_t seed = 0;
  std::vector<Layer> layers;  ///< From layer 1 up. Each one's only need is its training task.

  std::optional<Settings> training;   ///< [training] as its variant sees it.
  size_t epochs = 0;                  ///< At the end of its stage of training.
  std::vector<RandomKey> first_keys;  ///< What each layer's initial weights were drawn with.
  /// Whether its top layer is caught at a chosen epoch. Those below are then finished ones, which
  /// keep their own places.
  bool midway = false;
};

}  // namespace abstrata

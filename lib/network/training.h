#pragma once

#include <vector>

#include "core/checkpoint.h"
#include "network/propagation.h"
#include "network/rbm.h"
#include "network/training_options.h"

namespace abstrata {

/// Measures taken during training, on up to 1,024 of the rows.
struct LearningCurve {
  bool operator==(const LearningCurve&) const = default;
  void serialise(auto& archive) { archive(epochs, reconstruction, activity, weight_rms); }

  std::vector<int64_t> epochs;
  std::vector<double> reconstruction;  ///< The share of input bits that one Gibbs step changes.
  std::vector<double> activity;        ///< The share of hidden units that are on.
  std::vector<double> weight_rms;
};

/// When the curve is measured: at 0, at `epochs`, and between them at gaps that widen by a tenth.
std::vector<int64_t> curve_epochs(size_t epochs);

struct TrainedLayer {
  bool operator==(const TrainedLayer&) const = default;

  Rbm rbm;
  LearningCurve curve;
  LayerResponse response;  ///< To the training data.
  double weight_step = 0;  ///< What the weights were rounded to for sampling, at the end.
};

/// Trains `start` on `data`, which has at least one row.
TrainedLayer train_layer(const Rbm& start, const BitMatrix& data, const TrainingOptions& options,
                         RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata

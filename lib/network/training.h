#pragma once

#include <functional>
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

/// What the tempered method knows at the same epochs, from its running ln Z. In nats.
struct LikelihoodCurve {
  bool operator==(const LikelihoodCurve&) const = default;
  void serialise(auto& archive) { archive(log_z, train, test); }

  std::vector<double> log_z;
  std::vector<double> train;  ///< The mean ln p of up to 10,000 of the rows.
  std::vector<double> test;
};

/// When the curve is measured: at 0, at `epochs`, and between them at gaps that widen by a tenth.
std::vector<int64_t> curve_epochs(size_t epochs);

struct TrainedLayer {
  bool operator==(const TrainedLayer&) const = default;

  Rbm rbm;
  LearningCurve curve;
  LayerResponse response;  ///< To the training data.
  double weight_step = 0;  ///< What the weights were rounded to for sampling, at the end.

  // Of the tempered method alone:
  LikelihoodCurve likelihood;
  BitMatrix test_states;  ///< One draw of the hidden units for each test row.
};

struct TrainingRows {
  TrainingRows(const BitMatrix& fitted, const BitMatrix* scored = nullptr)
      : train(fitted), test(scored) {}

  const BitMatrix& train;  ///< At least one row.
  const BitMatrix* test;   ///< Only scored. May be null.
};

/// Is shown the result so far before each epoch, and once more after a resumption. Returning false
/// ends the training there.
using EpochWatcher = std::function<bool(size_t epoch, const std::function<Rbm()>& result)>;

TrainedLayer train_layer(const Rbm& start, const TrainingRows& rows, const TrainingOptions& options,
                         RandomKey key, Checkpoint& checkpoint, const EpochWatcher& watch = {});

}  // namespace abstrata

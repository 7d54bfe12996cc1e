#pragma once

#include "network/training_options.h"

namespace abstrata {

struct TrainingSize {
  size_t rows = 0;
  size_t inputs = 0;
  size_t units = 0;
  /// Between Gibbs steps, data flips less than a layer of hidden units does.
  bool on_data = false;
};

/// The most threads that repay their cost in training such a layer.
size_t most_training_threads(const TrainingSize& size, const TrainingOptions& options);

/// Rough time on one core for one Gibbs step of one chain, in which `flips` of the units change.
double gibbs_step_seconds(size_t inputs, size_t units, double flips);

/// Rough time on one core, and peak memory, of `train_layer`.
double training_seconds(const TrainingSize& size, const TrainingOptions& options);
double training_bytes(const TrainingSize& size, const TrainingOptions& options);

/// Makes a few updates of a stand-in whose units flip about as often as trained ones do. Returns
/// their time over what `training_seconds` expects.
double training_trial(TrainingSize size, TrainingOptions options);

}  // namespace abstrata

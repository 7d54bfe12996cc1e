#pragma once

#include <cstddef>
#include <optional>

namespace abstrata {

enum class TrainingMethod {
  tempered,  ///< See learning/tempered.h.
  cd,        ///< Chains start at the batch's rows.
  pcd,       ///< Chains go on between updates.
};

/// The defaults are those of CD and PCD.
struct TrainingOptions {
  bool tempered() const { return method == TrainingMethod::tempered; }

  TrainingMethod method = TrainingMethod::cd;
  size_t steps = 10;  ///< Gibbs steps in an update.
  size_t batch = 64;
  size_t epochs = 1000;
  double rate = 0.01;
  std::optional<double> final_rate;  ///< The rate goes to this in a straight line.
  double momentum = 0;
  double weight_decay = 0;
  bool centred = false;
  size_t chains = 0;  ///< Of the tempered method. The others have one for each row of a batch.
  size_t epochs_before = 0;  ///< What the start has had, where this extends a training.
};

/// The tempered method's defaults. It has no use for `rate`, `final_rate`, `momentum` or `centred`.
TrainingOptions tempered_options(size_t rows, size_t inputs, size_t units);

/// Those of them that depend on no size.
constexpr size_t tempered_steps = 5;
constexpr size_t tempered_batch = 128;
constexpr size_t tempered_chains = 128;

}  // namespace abstrata

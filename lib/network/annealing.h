#pragma once

#include "core/checkpoint.h"
#include "network/rbm.h"

namespace abstrata {

struct AnnealingOptions {
  size_t chains = 128;    ///< At least 2.
  size_t steps = 10'000;  ///< Gibbs steps, each at a temperature of its own.
};

enum class Annealing {
  forward,  ///< From independent units to the model. Too short a run tends to give too low a Z.
  reverse,  ///< From data rows, as samples of the model, back. It errs the other way if they are.
};

struct LogZEstimate {
  bool operator==(const LogZEstimate&) const = default;

  double value = 0;
  double error = 0;  ///< The standard error.
};

/// ln Z by annealed importance sampling, between the model and independent units with the column
/// means of `data`.
LogZEstimate annealed_log_z(const Rbm& rbm, const BitMatrix& data, Annealing direction,
                            const AnnealingOptions& options, RandomKey key, Checkpoint& checkpoint);

/// Whether both rest on enough chains for their errors to mean something, and lie within three
/// standard errors of each other.
bool estimates_agree(LogZEstimate forward, LogZEstimate reverse);

}  // namespace abstrata

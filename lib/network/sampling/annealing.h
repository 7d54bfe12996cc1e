#pragma once

#include "core/checkpoint.h"
#include "network/rbm.h"
#include "statistics/importance.h"

namespace abstrata {

struct AnnealingOptions {
  size_t chains = 128;    ///< At least 2.
  size_t steps = 10'000;  ///< Gibbs steps, each at a temperature of its own.
};

enum class Annealing {
  forward,  ///< From independent units to the model. Too short a run tends to give too low a Z.
  reverse,  ///< From data rows, as samples of the model, back. It errs the other way if they are.
};

/// ln Z by annealed importance sampling, between the model and independent units with the column
/// means of `data`.
Estimate annealed_log_z(const Rbm& rbm, const BitMatrix& data, Annealing direction,
                        const AnnealingOptions& options, RandomKey key, Checkpoint& checkpoint);

/// How far the true ln Z may lie from the forward estimate, in nats.
struct LogZInterval {
  /// A wider interval is flagged.
  static constexpr double widest_trusted = 1.5;

  bool trusted() const { return below + above <= widest_trusted; }

  double below = 0;
  double above = 0;
};

/// Two standard errors beyond the forward estimate, and beyond the reverse one if that is higher.
/// A low reverse estimate only shows that the data are not typical of the model.
LogZInterval log_z_interval(Estimate forward, Estimate reverse);

}  // namespace abstrata

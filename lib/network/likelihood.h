#pragma once

#include "core/checkpoint.h"
#include "network/rbm.h"

namespace abstrata {

/// Z is summed exactly where one side of the machine has at most this many units.
constexpr size_t most_enumerated_units = 20;

/// The mean over `rows` of ln p(row) + ln Z, in nats.
double mean_log_weight(const Rbm& rbm, const BitMatrix& rows, Checkpoint& checkpoint);

/// ln Z, by summing over the states of the smaller side.
double exact_log_z(const Rbm& rbm, Checkpoint& checkpoint);

/// Independent draws from an RBM with at most `most_enumerated_units` inputs.
BitMatrix draw_visible_exactly(const Rbm& rbm, size_t count, RandomKey key, Checkpoint& checkpoint);

/// What a lower layer adds to Hinton's bound on the log-likelihood of a deep belief network: the
/// mean of ln p(row | state) - ln p(state | row), where `states` were drawn from `rows`. The bound
/// is the sum of these and the top RBM's log-likelihood of its input.
double stacking_term(const Rbm& rbm, const BitMatrix& rows, const BitMatrix& states);

}  // namespace abstrata

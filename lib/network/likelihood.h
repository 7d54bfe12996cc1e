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

}  // namespace abstrata

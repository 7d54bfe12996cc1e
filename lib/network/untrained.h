#pragma once

#include "network/propagation.h"

namespace abstrata {

/// What a layer with normal random weights makes of `rows`. Each unit's field has mean 0, and the
/// weights are scaled so that the layer's entropy given a row is `noise` bits, or as near as the
/// rows allow.
LayerResponse untrained_response(const BitMatrix& rows, size_t units, double noise, RandomKey key,
                                 Checkpoint& checkpoint);

}  // namespace abstrata

#pragma once

#include "quantities/quantity.h"

namespace abstrata::breadth {

inline const Kind kind{"breadth"};

inline const auto kl =
    kind.scalar("breadth.kl", "distance from the HFM at equal rows", Unit::layer_bits);

}  // namespace abstrata::breadth

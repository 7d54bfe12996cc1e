#pragma once

#include "quantities/quantity.h"

namespace abstrata::bounds {

inline const Kind kind{"bounds"};

inline const auto lower =
    kind.scalar("bounds.lower", "entropy, at least", Unit::layer_bits, {.headline = "entropy >="});
inline const auto upper = kind.scalar(
    "bounds.upper", "entropy by the mixture of the other rows, at most", Unit::layer_bits);
inline const auto passes =
    kind.scalar("bounds.passes", "passes of the data in the mixture", Unit::count);

inline const auto lower_costs = kind.array<double>("lower_costs");
inline const auto upper_costs = kind.array<double>("upper_costs");
inline const auto estimates = kind.array<double>("estimates");

}  // namespace abstrata::bounds

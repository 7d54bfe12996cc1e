#pragma once

#include "quantities/quantity.h"

namespace abstrata::information {

inline const Kind kind{"information"};

inline const auto entropy =
    kind.scalar("entropy", "entropy of the states seen", Unit::layer_bits, {.headline = "entropy"});
inline const auto relevance =
    kind.scalar("relevance", "relevance", Unit::layer_bits, {.headline = "relevance"});
inline const auto unseen =
    kind.scalar("unseen", "share of rows that are states seen once", Unit::share);
inline const auto entropy_bias =
    kind.scalar("entropy_bias", "entropy that counting states misses, roughly", Unit::layer_bits);

}  // namespace abstrata::information

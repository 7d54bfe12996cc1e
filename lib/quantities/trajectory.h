#pragma once

#include "quantities/quantity.h"

namespace abstrata {

namespace replay {

inline const Kind kind{"replay"};

inline const auto parameters = kind.array<float>("replayed");

}  // namespace replay

namespace singular {

inline const Kind kind{"singular"};

inline const auto largest = kind.scalar("singular.largest", "the weights' largest singular value",
                                        Unit::number, {.headline = "top singular"});
inline const auto values = kind.array<double>("singular_values");

}  // namespace singular

}  // namespace abstrata

#pragma once

#include "quantities/quantity.h"

namespace abstrata::samples {

inline const Kind kind{"samples"};

inline const auto bits = kind.array<uint8_t>("bits");
inline const auto shades = kind.array<uint8_t>("shades");

}  // namespace abstrata::samples

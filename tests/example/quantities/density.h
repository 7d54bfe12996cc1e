#pragma once

#include "quantities/quantity.h"

namespace abstrata::density {

inline const Kind kind{"density"};
inline const auto busy =
    kind.scalar("density.busy", "share of busy units", Unit::share, {.headline = "busy"});
inline const auto rates = kind.array<double>("rates");

}  // namespace abstrata::density

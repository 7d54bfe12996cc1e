#pragma once

#include "quantities/quantity.h"

// Every item is a `SweepCoordinates`, and a task has one.
namespace abstrata::sweep {

inline const Kind kind{"sweep"};

inline const auto r = kind.scalar("sweep.r", "columns over rows", Unit::number);
inline const auto s = kind.scalar("sweep.s", "strength of the planted direction", Unit::number);
inline const auto overlap =
    kind.scalar("sweep.overlap", "squared overlap with the planted direction", Unit::share);
inline const auto theory_overlap =
    kind.scalar("sweep.theory_overlap", "plain PCA's squared overlap in theory", Unit::share);
inline const auto top = kind.scalar("sweep.top", "top eigenvalue", Unit::variance);
inline const auto theory_top =
    kind.scalar("sweep.theory_top", "top eigenvalue in theory", Unit::variance);
inline const auto prior_strength =
    kind.scalar("sweep.prior_strength", "strength of the prior", Unit::number);

}  // namespace abstrata::sweep

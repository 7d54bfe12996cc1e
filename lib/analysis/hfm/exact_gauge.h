#pragma once

#include <optional>

#include "analysis/hfm/gauge.h"
#include "analysis/hfm/states.h"

namespace abstrata {

/// The absent value of each unit, or nothing where the search may choose them.
using FixedFlips = std::optional<std::vector<uint8_t>>;

/// The most units for which `exact_gauge` takes only milliseconds: it visits 3^n states, or 2^n.
constexpr size_t exact_gauge_limit(bool flips_are_fixed) { return flips_are_fixed ? 18 : 12; }

/// A gauge with the least mean level there is.
Gauge exact_gauge(const IndexedStates& states, const FixedFlips& flips);

}  // namespace abstrata

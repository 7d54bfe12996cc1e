#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/samples.h"
#include "data/spikes/spikes.h"

namespace abstrata {

/// The seconds in one unit of "s", "ms", "us" or "0.1ms", or in one sample at "30000Hz" or "30kHz".
std::optional<double> parse_time_unit(std::string_view text);

/// The seconds in "100ms", "0.1 s" or "500us", if that is above 0.
std::optional<double> parse_duration(std::string_view text);

struct BinnedSpikes {
  Samples activity;            ///< Bins x cells.
  std::vector<double> starts;  ///< Of each bin.
  size_t spikes = 0;           ///< That fell into a bin.
};

/// Cuts each of the sorted `intervals` into half-open bins from its start, and drops a last partial
/// one. All times have the spikes' unit. A bin is 1 if the cell fired in it, unless `counts`.
BinnedSpikes bin_spikes(const Spikes& spikes, std::span<const Interval> intervals, double width,
                        bool counts);

}  // namespace abstrata

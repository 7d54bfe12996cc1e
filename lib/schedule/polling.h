#pragma once

#include <algorithm>
#include <chrono>

namespace abstrata {

/// How long to sleep before asking MPI again. Brief after recent activity, so that tiny tasks flow;
/// longer when quiet, so that waiting costs almost nothing.
inline std::chrono::duration<double> poll_interval(double quiet_seconds) {
  return std::chrono::duration<double>(std::clamp(quiet_seconds / 4, 1e-4, 5e-3));
}

}  // namespace abstrata

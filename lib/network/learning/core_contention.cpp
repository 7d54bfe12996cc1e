#include "network/learning/core_contention.h"

#include <algorithm>

namespace abstrata {

void CoreContention::record(double seconds, double working_seconds) {
  constexpr double window_seconds = 0.1;
  constexpr double pause_seconds = 2;
  if (high()) {
    seconds_alone_ -= seconds;
    return;
  }
  window_ = {window_.updates + 1, window_.seconds + seconds,
             std::min(window_.least_work, working_seconds)};
  if (window_.seconds < window_seconds || window_.updates < 3) return;
  // One thread would need at most this on a core of its own, and it may have to share one too.
  const double alone = window_.updates * threads_ * window_.least_work;
  if (window_.seconds > 2 * alone) seconds_alone_ = pause_seconds;
  window_ = {};
}

}  // namespace abstrata

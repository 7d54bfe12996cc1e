#pragma once

#include <cmath>
#include <cstddef>

namespace abstrata {

/// Notices when other programs take the cores. Threads that meet at every update then wait whole
/// time slices for each other, and one thread alone is many times faster. Results are unaffected.
class CoreContention {
 public:
  explicit CoreContention(size_t threads) : threads_(threads) {}

  /// Whether the next update should be made by one thread.
  bool high() const { return seconds_alone_ > 0; }

  /// Takes an update's wall time, and the part of it in which the first thread was not waiting.
  void record(double seconds, double working_seconds);

 private:
  struct Window {
    size_t updates = 0;
    double seconds = 0;
    double least_work = INFINITY;
  };

  size_t threads_;
  Window window_;
  double seconds_alone_ = 0;
};

}  // namespace abstrata

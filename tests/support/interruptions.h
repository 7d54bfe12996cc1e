#pragma once

#include <vector>

#include "core/checkpoint.h"

namespace abstrata {

/// Stops a computation at its `interval`-th `reach`, and keeps the state for the next attempt.
class InterruptingCheckpoint : public Checkpoint {
 public:
  InterruptingCheckpoint(std::vector<Part>& kept, size_t interval)
      : Checkpoint(kept), kept_(kept), left_(interval) {}

 protected:
  Due due() override { return --left_ == 0 ? Due::stop : Due::nothing; }
  void save(std::vector<Part>& parts) override { kept_ = parts; }

 private:
  std::vector<Part>& kept_;
  size_t left_;
};

/// The result of `compute(checkpoint)` when it is stopped and started anew at every `interval`-th
/// `reach`. `stops` counts the interruptions.
auto run_interrupted(size_t interval, size_t& stops, const auto& compute) {
  std::vector<Checkpoint::Part> kept;
  for (stops = 0;; ++stops) {
    InterruptingCheckpoint checkpoint(kept, interval);
    try {
      return compute(checkpoint);
    } catch (const Stopped&) {
      continue;
    }
  }
}

}  // namespace abstrata

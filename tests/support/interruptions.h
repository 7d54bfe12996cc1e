#pragma once

#include <vector>

#include "core/checkpoint.h"

namespace abstrata {

/// Stops a computation at its `interval`-th `reach`, and keeps the state for the next attempt.
class InterruptingCheckpoint : public Checkpoint {
 public:
  InterruptingCheckpoint(std::vector<Part>& kept, size_t interval, bool asked = false)
      : Checkpoint(kept), kept_(kept), left_(interval), asked_(asked) {}

 protected:
  bool asked_to_stop() const override { return asked_; }
  Due due() override { return --left_ == 0 ? Due::stop : Due::nothing; }
  void save(std::vector<Part>& parts) override { kept_ = parts; }

 private:
  std::vector<Part>& kept_;
  size_t left_;
  bool asked_;
};

/// The result of `compute(checkpoint)` when it is stopped and started anew at every `interval`-th
/// `reach`. `stops` counts the interruptions. If `asked`, each `heed_stop` is a `reach` too.
auto run_interrupted(size_t interval, size_t& stops, const auto& compute, bool asked = false) {
  std::vector<Checkpoint::Part> kept;
  for (stops = 0;; ++stops) {
    InterruptingCheckpoint checkpoint(kept, interval, asked);
    try {
      return compute(checkpoint);
    } catch (const Stopped&) {
      continue;
    }
  }
}

}  // namespace abstrata

#pragma once

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "schedule/channel.h"

namespace abstrata {

/// Notices a rank that is frozen, or stuck in its file system, and would hang the job for good.
/// Rank 0 watches the others, and they watch it. One that is silent for `patience` seconds is
/// named. If the job is stopping, or the silence lasts twenty times as long, the others get
/// `patience` seconds to save their state, and the job ends as one that can resume.
class Heartbeat {
 public:
  /// All ranks make one together, and destroy it together. `hosts` is by rank.
  Heartbeat(int rank, const std::vector<std::string>& hosts, double patience);
  ~Heartbeat();

 private:
  /// Sleeps for a tick, or less once this object is being destroyed.
  void rest();
  void answer_calls();
  void call_root(int rank);
  void watch();

  const std::vector<std::string>& hosts_;
  double patience_;
  /// Seconds, by rank. Minus infinity for one that is not watched.
  std::vector<std::atomic<double>> silence_;
  std::atomic<bool> leaving_ = false;
  Channel<bool> wake_caller_;
  Channel<bool> wake_watcher_;
  /// Two threads, since MPI may be locked by a call that waits for the frozen rank.
  std::thread caller_;
  std::thread watcher_;
};

}  // namespace abstrata

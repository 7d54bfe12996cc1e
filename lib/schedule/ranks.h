#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"

namespace abstrata {

class Heartbeat;

/// This process's rank as mpirun or srun announced it, or 0. It needs no MPI.
int launched_rank();

/// MPI, for as long as this object lives. Waiting here sleeps, where MPI's own calls would spin.
class Ranks {
 public:
  /// `patience` is the `Heartbeat`'s.
  explicit Ranks(double patience);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  const std::string& host() const { return hosts_[rank_]; }
  /// The ranks on this node, with this one.
  size_t count_on_host() const;

  // All ranks call these together.

  /// Every rank's text, by rank.
  std::vector<std::string> gather(const std::string& text) const;
  /// Rank 0's text.
  std::string broadcast(const std::string& text) const;
  /// Sets `bytes`, of the same size on all ranks, to rank 0's.
  void broadcast_bytes(std::span<std::byte> bytes) const;
  /// Runs `step`. If it throws on any rank, every rank throws the first such rank's error.
  void together(const std::function<void()>& step) const;

  struct Message {
    int32_t sender = 0;
    int32_t kind = 0;
    uint64_t task = 0;
  };
  void send(int receiver, int32_t kind, uint64_t task = 0) const;
  /// A message that has arrived, without waiting for one.
  std::optional<Message> receive() const;

  /// Ends every rank at once. For faults after which the ranks could not agree to stop.
  [[noreturn]] static void abort(const std::string& reason, ExitCode code = exit_failed);

 private:
  int rank_ = 0;
  int size_ = 1;
  std::vector<std::string> hosts_;
  std::unique_ptr<Heartbeat> heartbeat_;
};

}  // namespace abstrata

#include "schedule/heartbeat.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "schedule/messages.h"
#include "schedule/ranks.h"
#include "system/log.h"
#include "system/stop.h"

namespace abstrata {
namespace {

constexpr std::chrono::duration<double> heartbeat_tick(0.1);

struct Call {
  int32_t sender = 0;
  int32_t is_last = 0;
};

}  // namespace

Heartbeat::Heartbeat(int rank, const std::vector<std::string>& hosts, double patience)
    : hosts_(hosts), patience_(patience), silence_(rank == 0 ? hosts.size() : 1) {
  if (rank == 0) silence_[0] = -INFINITY;
  caller_ = std::thread([this, rank] { rank == 0 ? answer_calls() : call_root(rank); });
  watcher_ = std::thread([this] { watch(); });
}

Heartbeat::~Heartbeat() {
  leaving_ = true;
  wake_caller_.put(true);
  caller_.join();
  wake_watcher_.put(true);
  watcher_.join();
}

void Heartbeat::rest() { wake_caller_.take_all(leaving_ ? heartbeat_tick / 50 : heartbeat_tick); }

void Heartbeat::answer_calls() {
  for (size_t present = hosts_.size() - 1; present > 0;) {
    if (const auto call = receive_message<Call>(Tag::heartbeat)) {
      silence_[call->sender] = call->is_last != 0 ? -INFINITY : 0;
      present -= call->is_last;
      if (call->is_last == 0) send_message(call->sender, Tag::heartbeat, Call{});
    } else {
      rest();
    }
  }
}

// Each call waits for its answer, so that none pile up before a frozen rank.
void Heartbeat::call_root(int rank) {
  const std::chrono::duration<double> interval(patience_ / 10);
  while (!leaving_ && wake_caller_.take_all(interval).empty()) {
    send_message(0, Tag::heartbeat, Call{rank});
    while (!receive_message<Call>(Tag::heartbeat)) rest();
    silence_[0] = 0;
  }
  send_message(0, Tag::heartbeat, Call{rank, 1});
}

// Ticks are counted, not the clock read, so that a job which is suspended whole blames no one.
void Heartbeat::watch() {
  double stopping = 0;
  bool warned = false;
  while (wake_watcher_.take_all(heartbeat_tick).empty()) {
    for (std::atomic<double>& seconds : silence_) seconds += heartbeat_tick.count();
    if (stop_requested()) stopping += heartbeat_tick.count();
    const auto rank = std::ranges::max_element(silence_, std::less<double>()) - silence_.begin();
    const double longest = silence_[rank];
    if (longest < patience_) {
      warned = false;
      continue;
    }
    const std::string finding = fmt::format("rank {} on {} has been silent for {}", rank,
                                            hosts_[rank], format_duration(longest));
    if (stopping >= patience_) {
      Ranks::abort(finding + ". Run the same command again to go on.", exit_can_resume);
    }
    if (!std::exchange(warned, true)) log_line("warning: {}.", finding);
    if (longest >= 20 * patience_) request_stop();
  }
}

}  // namespace abstrata

#include "schedule/scheduler.h"

#include <set>

#include "core/stopwatch.h"
#include "schedule/polling.h"
#include "system/stop.h"

namespace abstrata {
namespace {

/// Waits a little for a rank's own reports. Messages from other ranks cannot wake a sleeper.
class ReportPoller {
 public:
  std::vector<WorkerReport> wait() {
    std::vector<WorkerReport> taken = reports.take_all(poll_interval(quiet_.seconds()));
    if (!taken.empty()) note_activity();
    return taken;
  }
  void note_activity() { quiet_ = Stopwatch(); }

  Channel<WorkerReport> reports;

 private:
  Stopwatch quiet_;
};

void send_signal(const Ranks& ranks, int receiver, Signal signal, size_t task = 0) {
  ranks.send(receiver, static_cast<int32_t>(signal), task);
}

/// The part that rank 0 plays.
class Dispatcher {
 public:
  Dispatcher(const Ranks& ranks, const std::vector<GraphTask>& graph, const Work& work)
      : ranks_(ranks), queue_(graph), worker_(work, poller_.reports) {}

  TaskTally run(const ProgressWatcher& watch) {
    while (queue_.has_running() || (!stopping_ && tasks_remain())) {
      for (const WorkerReport& report : poller_.wait()) handle(0, report);
      while (const auto message = ranks_.receive()) {
        poller_.note_activity();
        handle(message->sender, {static_cast<Signal>(message->kind), message->task});
      }
      if (stop_requested() && !std::exchange(stopping_, true)) tell_others(Signal::stop);
      if (!stopping_) hand_out();
      watch(queue_.tally(), queue_.seconds_left(ranks_.size(), clock_.seconds()));
    }
    dismiss_others();
    return queue_.tally();
  }

 private:
  bool tasks_remain() const {
    const TaskTally& tally = queue_.tally();
    return tally.done + tally.failed + tally.blocked < tally.total;
  }

  void handle(int rank, WorkerReport report) {
    if (report.signal == Signal::idle) {
      idle_.insert(rank);
    } else if (report.signal == Signal::done) {
      queue_.finish(report.task, TaskOutcome::done, clock_.seconds());
    } else if (report.signal == Signal::failed) {
      queue_.finish(report.task, TaskOutcome::failed, clock_.seconds());
    } else {
      if (report.signal == Signal::stopped) {
        queue_.finish(report.task, TaskOutcome::stopped, clock_.seconds());
      }
      request_stop();
    }
  }

  void hand_out() {
    while (!idle_.empty()) {
      const std::optional<size_t> task = queue_.take(clock_.seconds());
      if (!task) return;
      const int rank = idle_.extract(idle_.begin()).value();
      if (rank == 0) {
        worker_.start(*task);
      } else {
        send_signal(ranks_, rank, Signal::run, *task);
      }
    }
  }

  void tell_others(Signal signal) const {
    for (int rank = 1; rank < ranks_.size(); ++rank) send_signal(ranks_, rank, signal);
  }

  /// Each rank answers, so that no message is left on its way when MPI ends.
  void dismiss_others() const {
    tell_others(Signal::leave);
    const Stopwatch waiting;
    for (int present = ranks_.size() - 1; present > 0;) {
      if (const auto message = ranks_.receive()) {
        present -= static_cast<Signal>(message->kind) == Signal::leave ? 1 : 0;
      } else {
        std::this_thread::sleep_for(poll_interval(waiting.seconds()));
      }
    }
  }

  const Ranks& ranks_;
  Stopwatch clock_;
  TaskQueue queue_;
  ReportPoller poller_;
  Worker worker_;
  std::set<int> idle_;
  bool stopping_ = false;
};

/// The part that the other ranks play: pass orders to the worker, and its reports back.
void follow_orders(const Ranks& ranks, const Work& work) {
  ReportPoller poller;
  Worker worker(work, poller.reports);
  for (bool stop_is_known = false;;) {
    for (const auto [signal, task] : poller.wait()) send_signal(ranks, 0, signal, task);
    if (stop_requested() && !std::exchange(stop_is_known, true))
      send_signal(ranks, 0, Signal::stop);
    while (const auto message = ranks.receive()) {
      const auto signal = static_cast<Signal>(message->kind);
      if (signal == Signal::run) worker.start(message->task);
      if (signal == Signal::stop) request_stop();
      if (signal == Signal::leave) return send_signal(ranks, 0, Signal::leave);
    }
  }
}

}  // namespace

TaskTally run_graph(const Ranks& ranks, const std::vector<GraphTask>& graph, const Work& work,
                    const ProgressWatcher& watch) {
  if (ranks.is_root()) return Dispatcher(ranks, graph, work).run(watch);
  follow_orders(ranks, work);
  return {};
}

}  // namespace abstrata

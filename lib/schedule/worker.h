#pragma once

#include <functional>
#include <span>
#include <thread>

#include "schedule/channel.h"
#include "schedule/task_queue.h"

namespace abstrata {

/// How a rank carries tasks out.
struct Work {
  size_t threads = 1;
  /// Must not throw.
  std::function<TaskOutcome(size_t task)> compute;
  /// Makes tasks that were computed or failed last and be seen by other ranks. False if it cannot.
  std::function<bool(std::span<const size_t> tasks)> commit;
};

/// What passes between the workers and rank 0.
enum class Signal : int32_t { done, failed, stopped, idle, run, stop, leave };

struct WorkerReport {
  Signal signal = Signal::idle;
  size_t task = 0;
};

/// A rank's two background threads. One computes; the other commits, so that the wait for the disk
/// is shared by all tiny tasks that finish in the meantime.
class Worker {
 public:
  /// Reports `idle` whenever it can take a task, and each task's outcome once it is committed.
  Worker(const Work& work, Channel<WorkerReport>& reports);
  ~Worker();

  void start(size_t task) { orders_.put(task); }

 private:
  struct Computed {
    size_t task = 0;
    TaskOutcome outcome = TaskOutcome::done;
    bool holds_worker = false;
  };

  void compute_orders();
  void commit_computed();

  const Work& work_;
  Channel<WorkerReport>& reports_;
  Channel<size_t> orders_;
  Channel<Computed> computed_;
  std::thread computing_;
  std::thread committing_;
};

}  // namespace abstrata

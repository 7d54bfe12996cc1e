#include "schedule/worker.h"

#include <algorithm>

#include "core/stopwatch.h"
#include "system/threads.h"

namespace abstrata {

Worker::Worker(const Work& work, Channel<WorkerReport>& reports)
    : work_(work),
      reports_(reports),
      computing_([this] { compute_orders(); }),
      committing_([this] { commit_computed(); }) {}

Worker::~Worker() {
  orders_.close();
  computing_.join();
  computed_.close();
  committing_.join();
}

void Worker::compute_orders() {
  // After a task this long the worker waits for the commit, so that it can be given what the task
  // makes ready: usually the next link of the longest chain.
  constexpr double long_task_seconds = 0.2;
  set_thread_count(work_.threads);
  reports_.put({Signal::idle});
  for (auto orders = orders_.take_all(); !orders.empty(); orders = orders_.take_all()) {
    const size_t task = orders.front();
    const Stopwatch computing;
    const TaskOutcome outcome = work_.compute(task);
    const bool holds_worker = computing.seconds() > long_task_seconds;
    if (outcome == TaskOutcome::stopped) {
      reports_.put({Signal::stopped, task});
      continue;
    }
    computed_.put({task, outcome, holds_worker});
    if (!holds_worker) reports_.put({Signal::idle});
  }
}

void Worker::commit_computed() {
  for (auto batch = computed_.take_all(); !batch.empty(); batch = computed_.take_all()) {
    std::vector<size_t> tasks(batch.size());
    std::ranges::transform(batch, tasks.begin(), &Computed::task);
    const bool committed = work_.commit(tasks);
    for (const Computed& computed : batch) {
      const bool done = committed && computed.outcome == TaskOutcome::done;
      reports_.put({done ? Signal::done : Signal::failed, computed.task});
    }
    if (batch.back().holds_worker) reports_.put({Signal::idle});
  }
}

}  // namespace abstrata

#include "schedule/task_queue.h"

#include <algorithm>

namespace abstrata {

TaskQueue::TaskQueue(std::vector<GraphTask> tasks)
    : tasks_(std::move(tasks)),
      dependants_(tasks_.size()),
      unmet_(tasks_.size()),
      chain_(tasks_.size()),
      blocked_(tasks_.size()),
      brief_(tasks_.size()),
      tally_{.total = tasks_.size()} {
  for (size_t task = tasks_.size(); task-- > 0;) {
    if (tasks_[task].done) {
      ++tally_.done;
      continue;
    }
    chain_[task] += tasks_[task].seconds;
    work_left_ += tasks_[task].seconds;
    for (const size_t need : tasks_[task].needs) {
      if (tasks_[need].done) continue;
      dependants_[need].push_back(task);
      chain_[need] = std::max(chain_[need], chain_[task]);
      ++unmet_[task];
    }
  }
  mark_brief_tasks();
  for (size_t task = 0; task < tasks_.size(); ++task) {
    if (!tasks_[task].done && unmet_[task] == 0) make_ready(task);
  }
}

void TaskQueue::mark_brief_tasks() {
  std::multimap<double, size_t> by_chain;
  for (size_t task = 0; task < tasks_.size(); ++task) {
    if (!tasks_[task].done) by_chain.emplace(chain_[task], task);
  }
  double allowance = by_chain.empty() ? 0 : by_chain.rbegin()->first / 100;
  for (const auto& [chain, task] : by_chain) {
    allowance -= tasks_[task].seconds;
    if (allowance <= 0) return;
    brief_[task] = true;
  }
}

void TaskQueue::make_ready(size_t task) {
  ready_.emplace(-chain_[task], task);
  if (brief_[task]) ready_brief_.insert(task);
}

std::optional<size_t> TaskQueue::take(double now) {
  if (ready_.empty()) return std::nullopt;
  const size_t task = ready_brief_.empty() ? ready_.begin()->second : *ready_brief_.begin();
  ready_.erase({-chain_[task], task});
  ready_brief_.erase(task);
  started_[task] = now;
  return task;
}

void TaskQueue::finish(size_t task, TaskOutcome outcome, double now) {
  const double seconds = now - started_.extract(task).mapped();
  if (outcome == TaskOutcome::stopped) {
    make_ready(task);
    return;
  }
  work_left_ -= tasks_[task].seconds;
  if (outcome == TaskOutcome::failed) {
    ++tally_.failed;
    block_dependants(task);
    return;
  }
  ++tally_.done;
  estimated_so_far_ += tasks_[task].seconds;
  measured_so_far_ += seconds;
  for (const size_t dependant : dependants_[task]) {
    if (--unmet_[dependant] == 0) make_ready(dependant);
  }
}

void TaskQueue::block_dependants(size_t task) {
  std::vector<size_t> reached = dependants_[task];
  while (!reached.empty()) {
    const size_t next = reached.back();
    reached.pop_back();
    if (blocked_[next]) continue;
    blocked_[next] = true;
    ++tally_.blocked;
    work_left_ -= tasks_[next].seconds;
    reached.insert(reached.end(), dependants_[next].begin(), dependants_[next].end());
  }
}

double TaskQueue::seconds_left(size_t ranks, double now) const {
  // Starting from a second on both sides keeps the first tiny tasks from setting the pace.
  const double pace = (measured_so_far_ + 1) / (estimated_so_far_ + 1);
  double work = pace * work_left_;
  double chain = pace * longest_chain();
  for (const auto& [task, start] : started_) {
    const double expected = pace * tasks_[task].seconds;
    const double spent = now - start;
    // The longer a task is overdue, the longer it is likely to go on.
    const double left = std::max({expected - spent, spent / 10, (spent - expected) / 2});
    work += left - expected;
    chain = std::max(chain, pace * chain_[task] + left - expected);
  }
  return std::max(chain, work / static_cast<double>(ranks));
}

double simulate_schedule(const std::vector<GraphTask>& tasks, size_t ranks) {
  TaskQueue queue(tasks);
  std::multimap<double, size_t> running_until;
  for (double now = 0;;) {
    while (running_until.size() < ranks) {
      const std::optional<size_t> task = queue.take(now);
      if (!task) break;
      running_until.emplace(now + tasks[*task].seconds, *task);
    }
    if (running_until.empty()) return now;
    const auto next = running_until.extract(running_until.begin());
    now = next.key();
    queue.finish(next.mapped(), TaskOutcome::done, now);
  }
}

}  // namespace abstrata

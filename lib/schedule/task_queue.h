#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace abstrata {

/// A task as the scheduler sees it. Each needs only tasks before it.
struct GraphTask {
  std::vector<size_t> needs;
  double seconds = 0;  ///< An estimate.
  bool done = false;
};

enum class TaskOutcome { done, failed, stopped };

struct TaskTally {
  size_t total = 0;
  size_t done = 0;
  size_t failed = 0;
  size_t blocked = 0;  ///< Not run, because they need a task that failed.
};

/// Hands out the tasks whose needs are met, the longest remaining chain first. Only brief ones,
/// which together delay it by at most 1%, go before it, so that a long job has results to show
/// early. Times are seconds on any one clock.
class TaskQueue {
 public:
  explicit TaskQueue(std::vector<GraphTask> tasks);

  std::optional<size_t> take(double now);
  void finish(size_t task, TaskOutcome outcome, double now);

  bool has_running() const { return !started_.empty(); }
  const TaskTally& tally() const { return tally_; }

  /// The estimated seconds of the longest chain of tasks that wait.
  double longest_chain() const { return ready_.empty() ? 0 : -ready_.begin()->first; }
  /// The estimated seconds of all tasks that wait or run.
  double work_left() const { return work_left_; }
  /// Wall time left on `ranks` ranks, with the estimates scaled by how finished tasks compared.
  double seconds_left(size_t ranks, double now) const;

 private:
  void mark_brief_tasks();
  void make_ready(size_t task);
  void block_dependants(size_t task);

  std::vector<GraphTask> tasks_;
  std::vector<std::vector<size_t>> dependants_;
  std::vector<size_t> unmet_;
  std::vector<double> chain_;
  std::vector<bool> blocked_;
  std::vector<bool> brief_;
  std::set<size_t> ready_brief_;
  std::set<std::pair<double, size_t>> ready_;  // By minus the chain, then by position.
  std::map<size_t, double> started_;
  TaskTally tally_;
  double work_left_ = 0;
  double estimated_so_far_ = 0;
  double measured_so_far_ = 0;
};

/// Wall time that these tasks would take on `ranks` ranks if the estimates were exact.
double simulate_schedule(const std::vector<GraphTask>& tasks, size_t ranks);

}  // namespace abstrata

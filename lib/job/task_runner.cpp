#include "job/task_runner.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/stopwatch.h"
#include "system/log.h"
#include "system/stop.h"

namespace abstrata {
namespace {

class TaskCheckpoint : public Checkpoint {
 public:
  TaskCheckpoint(const TaskRunner& runner, Digest task, SavedState saved)
      : Checkpoint(std::move(saved.parts)),
        runner_(runner),
        task_(task),
        earlier_seconds_(saved.seconds) {}

  /// Spent on the task, in this run and earlier ones.
  double seconds() const { return earlier_seconds_ + running_.seconds(); }

 protected:
  bool asked_to_stop() const override { return stop_requested(); }

  Due due() override {
    if (asked_to_stop()) return Due::stop;
    return since_save_.seconds() >= runner_.checkpoint_seconds ? Due::save : Due::nothing;
  }

  void save(std::vector<Part>& parts) override {
    if (std::isinf(runner_.checkpoint_seconds)) return;
    try {
      runner_.checkpoints.save(task_, {seconds(), std::move(parts)});
    } catch (const std::exception& error) {
      // The results have their space reserved, so on a full disk the task can still finish.
      log_line("warning: no checkpoint was saved: {}", error.what());
    }
    since_save_ = Stopwatch();
  }

 private:
  const TaskRunner& runner_;
  Digest task_;
  double earlier_seconds_;
  Stopwatch running_;
  Stopwatch since_save_;
};

void run_and_write(const TaskRunner& runner, TaskId id) {
  const Task& task = runner.plan.tasks()[id];
  const Digest digest = runner.plan.digest(id);
  TaskCheckpoint checkpoint(runner, digest, runner.checkpoints.load(digest).value_or(SavedState{}));
  const auto read = [&](TaskId need, const std::string& name) {
    // Any other task might be finished on this run only by luck.
    if (std::ranges::find(task.needs, need) == task.needs.end()) {
      fail("it reads {}, which is not among its needs", runner.plan.tasks().at(need).group);
    }
    return runner.writer.read(need, name);
  };
  const Outputs outputs = task.run({digest, checkpoint, read});
  runner.writer.write(id, outputs, checkpoint.seconds());
}

}  // namespace

TaskOutcome TaskRunner::compute(TaskId task) const {
  const Stopwatch running;
  try {
    run_and_write(*this, task);
    return TaskOutcome::done;
  } catch (const Stopped&) {
    return TaskOutcome::stopped;
  } catch (const std::exception& error) {
    const Task& failed = plan.tasks()[task];
    log_line("error: {} failed: {}", describe({failed.kind, failed.place}), error.what());
    writer.write_failure(task, error.what(), running.seconds());
    return TaskOutcome::failed;
  }
}

bool TaskRunner::commit(std::span<const TaskId> tasks) const {
  try {
    for (const TaskId finished : writer.commit(tasks)) checkpoints.remove(plan.digest(finished));
    return true;
  } catch (const std::exception& error) {
    log_line("error: results could not be stored: {}", error.what());
    return false;
  }
}

}  // namespace abstrata

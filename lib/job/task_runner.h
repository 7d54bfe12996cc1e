#pragma once

#include <span>

#include "plan/plan.h"
#include "schedule/task_queue.h"
#include "store/checkpoint_folder.h"
#include "store/writer.h"

namespace abstrata {

/// Carries tasks out on one rank: resumes them, catches their failures and stores their outputs.
struct TaskRunner {
  TaskOutcome compute(TaskId task) const;
  bool commit(std::span<const TaskId> tasks) const;

  const Plan& plan;
  ResultsWriter& writer;
  const CheckpointFolder& checkpoints;
  double checkpoint_seconds;  ///< Between saves; infinite for none, not even on a stop.
};

}  // namespace abstrata

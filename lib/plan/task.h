#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/checkpoint.h"
#include "core/random.h"
#include "quantities/quantity.h"
#include "settings/definition.h"
#include "store/entry.h"
#include "store/outputs.h"

namespace abstrata {

/// A task's position in the plan. It changes as a study grows, so keep it out of definitions.
using TaskId = size_t;

/// What a running task is given.
struct TaskContext {
  RandomKey key;  ///< The digest of the task's definition.
  Checkpoint& checkpoint;
  /// An array of a task among its `needs`, checked against its checksum.
  std::function<Array(TaskId, const std::string& name)> read;

  template <class T>
  std::vector<T> vector(TaskId task, const StoredArray<T>& array) const {
    return read(task, array.name).template vector<T>();
  }
  template <class T>
  Matrix<T> matrix(TaskId task, const StoredArray<T>& array) const {
    return read(task, array.name).template matrix<T>();
  }
};

struct Cost {
  double seconds = 0;  ///< Rough time on one core. It orders the tasks and gives the time left.
  double bytes = 0;    ///< Peak memory. A task that needs more than the machine has is refused.

  /// For `--dry-run`: does a fraction of a second of the same work and returns its real time over
  /// the time that the formula behind `seconds` gives it. One trial is run for each `trial_name`.
  std::string trial_name;
  std::function<double()> trial;

  /// What it may take beyond `seconds`, if how soon it converges depends on the data.
  double extra_seconds = 0;
};

struct Task {
  std::string kind;
  Place place;
  std::string group;
  Definition definition;
  std::vector<TaskId> needs;
  Capacity capacity;
  Cost cost;
  /// Runs on any rank, after planning is over: capture by value.
  std::function<Outputs(const TaskContext&)> run;
};

}  // namespace abstrata

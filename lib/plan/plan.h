#pragma once

#include <map>
#include <vector>

#include "plan/task.h"

namespace abstrata {

/// Refuses a study with more results than a file should hold.
void require_plannable(size_t entries);

/// The tasks of a study, each after those that it needs.
class Plan {
 public:
  /// Adds a task or, if one has the same definition, only a new entry for that one: shared work
  /// runs once. Adding the same task at the same group again changes nothing.
  TaskId add(Task task);

  const std::vector<Task>& tasks() const { return tasks_; }
  const std::vector<Entry>& entries() const { return entries_; }
  Digest digest(TaskId task) const { return digests_[task]; }

 private:
  std::vector<Task> tasks_;
  std::vector<Digest> digests_;
  std::vector<Entry> entries_;
  std::map<Digest, TaskId> task_by_digest_;
  std::map<std::string, TaskId> task_by_group_;
};

}  // namespace abstrata

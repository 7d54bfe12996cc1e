#include "plan/plan.h"

#include "core/error.h"

namespace abstrata {

void require_plannable(size_t entries) {
  constexpr size_t most = 1'000'000;  // Far above real use: the paper's study has a few thousand.
  if (entries <= most) return;
  refuse("the study has over {} tasks. Split it by seeds, and pool the files in the summary.",
         most);
}

TaskId Plan::add(Task task) {
  const size_t slash = task.group.rfind('/');
  if (const auto parent = task_by_group_.find(task.group.substr(0, slash));
      parent != task_by_group_.end() &&
      tasks_[parent->second].capacity.arrays.contains(task.group.substr(slash + 1))) {
    fail("the group {} would have the name of an array", task.group);
  }
  const Digest digest = task.definition.digest();
  const TaskId id = task_by_digest_.try_emplace(digest, tasks_.size()).first->second;
  const auto [owner, is_new_group] = task_by_group_.try_emplace(task.group, id);
  if (owner->second != id) {
    refuse("two different results would be stored as {}. Rename one of them.", task.group);
  }
  if (!is_new_group) return id;
  require_plannable(entries_.size() + 1);
  entries_.push_back({task.kind, task.place, task.group, id});
  if (id == tasks_.size()) {
    digests_.push_back(digest);
    tasks_.push_back(std::move(task));
  }
  return id;
}

}  // namespace abstrata

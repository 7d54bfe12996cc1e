#include "plan/plan.h"

#include "core/error.h"
#include "system/memory.h"

namespace abstrata {
namespace {

/// Far above real use: the paper's study has a few thousand.
constexpr size_t most_entries = 1'000'000;

}  // namespace

TaskId Plan::add(Task task) {
  const Digest digest = task.definition.digest();
  const TaskId id = task_by_digest_.try_emplace(digest, tasks_.size()).first->second;
  const auto [owner, is_new_group] = task_by_group_.try_emplace(task.group, id);
  if (owner->second != id) {
    refuse("two different results would be stored as {}. Rename one of them.", task.group);
  }
  if (!is_new_group) return id;
  if (entries_.size() == most_entries) {
    refuse("the study has over {} tasks. Split it by seeds, and pool the files in the summary.",
           most_entries);
  }
  entries_.push_back({task.kind, task.place, task.group, id});
  if (id == tasks_.size()) {
    require_memory(task.cost.bytes, "the task '" + describe(entries_.back()) + "'",
                   "Use fewer columns or rows.");
    digests_.push_back(digest);
    tasks_.push_back(std::move(task));
  }
  return id;
}

}  // namespace abstrata

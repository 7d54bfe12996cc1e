#include "store/results.h"

#include <algorithm>

#include "core/error.h"
#include "store/locking/lock.h"
#include "store/open_results.h"

namespace abstrata {
namespace {

/// The result of `read(data, record)` for a finished task, unless that finds damage.
auto read_checked(const OpenResults& results, size_t task, const auto& read) {
  const std::string& group = results.index.locations.at(task).group;
  if (results.index.tasks[task].state != TaskState::done) {
    refuse("{} in {} is not finished. Run the study again.", group, results.path.string());
  }
  try {
    const Record record = results.records.read(task);
    if (record.intact(results.index.tasks[task].digest)) {
      if (auto content = read(results.data(task), record)) return std::move(*content);
    }
  } catch (const h5::Error&) {
    // Damage to HDF5's own structures gets the same advice.
  }
  refuse("{} in {} is damaged. Run the study again: that recomputes what is damaged.", group,
         results.path.string());
}

}  // namespace

Results::Results(const std::filesystem::path& path) : file_(std::make_unique<OpenResults>(path)) {}
Results::Results(Results&&) noexcept = default;
Results::~Results() = default;

const std::filesystem::path& Results::path() const { return file_->path; }
const Provenance& Results::provenance() const { return file_->index.provenance; }
const std::vector<Entry>& Results::entries() const { return file_->index.entries; }
const std::vector<StoredTask>& Results::tasks() const { return file_->index.tasks; }
bool Results::in_use() const { return is_locked(path()); }

std::vector<Scalar> Results::scalars(size_t task) const {
  return read_checked(*file_, task, [](auto data, auto& record) { return data.scalars(record); });
}

std::vector<std::string> Results::array_names(size_t task) const {
  return file_->index.locations.at(task).arrays;
}

Array Results::array(size_t task, const std::string& name) const {
  return read_checked(*file_, task,
                      [&](auto data, auto& record) { return data.array(name, record); });
}

std::vector<size_t> Results::damaged_tasks() const {
  std::vector<size_t> damaged = file_->torn;
  for (size_t task = 0; task < tasks().size(); ++task) {
    if (tasks()[task].state == TaskState::done && !file_->sound_outputs(task)) {
      damaged.push_back(task);
    }
  }
  std::ranges::sort(damaged);
  return damaged;
}

}  // namespace abstrata

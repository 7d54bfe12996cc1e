#include "store/writer.h"

#include <fcntl.h>

#include <thread>

#include "core/build_info.h"
#include "core/error.h"

namespace abstrata {

ResultsWriter::ResultsWriter(const FileDescriptor& results, const ResultsLayout& layout)
    : layout_(layout),
      descriptor_(results),
      // MPI-IO layers abort on long paths, or read "name:" as a driver.
      file_(h5::File::open_on_all_ranks(results.alias())),
      records_(file_) {}

Record ResultsWriter::new_record(size_t task, TaskState state, double seconds) const {
  Record record{layout_.index.tasks[task].digest, static_cast<uint64_t>(state), seconds};
  set_text(record.build, build_description());
  return record;
}

void ResultsWriter::hold(size_t task, Record record) {
  record.seal();
  const std::lock_guard lock(mutex_);
  uncommitted_[task] = record;
}

void ResultsWriter::write(size_t task, const Outputs& outputs, double seconds) {
  Record record = new_record(task, TaskState::done, seconds);
  TaskData(file_, layout_.index.locations[task]).write(outputs, layout_.capacities[task], record);
  hold(task, record);
}

void ResultsWriter::write_failure(size_t task, const std::string& message, double seconds) {
  Record record = new_record(task, TaskState::failed, seconds);
  set_text(record.message, message);
  hold(task, record);
}

std::vector<size_t> ResultsWriter::commit(std::span<const size_t> tasks) {
  descriptor_.sync();
  std::vector<size_t> finished;
  for (const size_t task : tasks) {
    std::unique_lock lock(mutex_);
    const auto held = uncommitted_.extract(task);
    lock.unlock();
    records_.write(task, held.mapped());
    if (static_cast<TaskState>(held.mapped().state) == TaskState::done) finished.push_back(task);
  }
  descriptor_.sync();
  return finished;
}

Array ResultsWriter::read(size_t task, const std::string& name) const {
  const TaskLocation& location = layout_.index.locations[task];
  // A network file system may serve pages from before another node's write.
  constexpr int attempts = 10;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Record record = records_.read(task);
    if (record.intact(layout_.index.tasks[task].digest)) {
      if (auto array = TaskData(file_, location).array(name, record)) return std::move(*array);
    }
    posix_fadvise(descriptor_.get(), 0, 0, POSIX_FADV_DONTNEED);
    std::this_thread::sleep_for(std::chrono::milliseconds(1 << attempt));
  }
  fail("{}/{} fails its checksum. Run the study again: that recomputes what is damaged.",
       location.group, name);
}

}  // namespace abstrata

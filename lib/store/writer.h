#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "store/layout.h"
#include "system/files.h"

namespace abstrata {

/// One rank's access to a results file that is laid out. Any thread may call it. All ranks must
/// construct and destroy theirs together.
class ResultsWriter {
 public:
  /// `results` is open for reading and writing, and outlives this.
  ResultsWriter(const FileDescriptor& results, const ResultsLayout& layout);

  /// Writes a task's outputs. They count as finished only after `commit`.
  void write(size_t task, const Outputs& outputs, double seconds);
  void write_failure(size_t task, const std::string& message, double seconds);

  /// Syncs the data of tasks that were written, then writes their records and syncs again.
  /// Returns those that are now finished, not failed.
  std::vector<size_t> commit(std::span<const size_t> tasks);

  /// An array of a task that any rank has committed.
  Array read(size_t task, const std::string& name) const;

 private:
  Record new_record(size_t task, TaskState state, double seconds) const;
  void hold(size_t task, Record record);

  const ResultsLayout& layout_;
  const FileDescriptor& descriptor_;  // Ours to sync: H5Fflush would need all ranks.
  h5::File file_;
  RecordTable records_;
  std::mutex mutex_;
  std::map<size_t, Record> uncommitted_;
};

}  // namespace abstrata

#pragma once

#include <filesystem>
#include <optional>

#include "h5/h5.h"
#include "store/index.h"
#include "store/record.h"
#include "store/task_data.h"

namespace abstrata {

/// A results file opened for reading, with the state of each task filled in from its record.
struct OpenResults {
  explicit OpenResults(const std::filesystem::path& results_path);

  TaskData data(size_t task) const { return {file, index.locations.at(task)}; }
  /// All that a finished task wrote, or nothing if any of it is damaged.
  std::optional<Outputs> sound_outputs(size_t task) const;

  std::filesystem::path path;
  h5::File file;
  Index index;
  RecordTable records;
  std::vector<size_t> torn;  ///< Tasks whose record is neither blank nor intact.
};

}  // namespace abstrata

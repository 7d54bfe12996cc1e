#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "h5/h5.h"
#include "store/entry.h"

namespace abstrata {

constexpr int64_t results_format_version = 1;

/// Where a task's datasets are: `scalars`, then `arrays`, all in `group`.
struct TaskLocation {
  std::string group;
  std::vector<std::string> arrays;
};

/// The part of a results file that says what it holds. It never changes once written.
struct Index {
  Provenance provenance;
  std::vector<Entry> entries;
  std::vector<StoredTask> tasks;
  std::vector<TaskLocation> locations;  ///< One for each task.
};

void write_index(const h5::File& file, const Index& index);

/// Refuses a file that is not a results file of this or an earlier format.
Index read_index(const h5::File& file, const std::filesystem::path& path);

/// Whether a path lies in one of the groups that hold the index.
bool is_in_index(const std::string& path);

/// Whether both describe the same results in the same places, whatever their provenance.
bool same_results(const Index& a, const Index& b);

}  // namespace abstrata

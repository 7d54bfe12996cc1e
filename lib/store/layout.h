#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "store/index.h"
#include "store/open_results.h"
#include "store/outputs.h"

namespace abstrata {

/// All that a results file will hold. Parallel HDF5 makes every change of structure collective,
/// which ranks at different tasks cannot wait for, so the whole structure is written beforehand.
struct ResultsLayout {
  Index index;
  std::vector<Capacity> capacities;  ///< One for each task.

  /// Adds a task whose datasets go into `group`. Its first entry must have that group.
  void add(StoredTask task, const std::string& group, const Capacity& capacity);
};

/// The size of the file, to within a few percent.
double file_bytes(const ResultsLayout& layout);

/// The results that a new file takes over from the one that it replaces.
struct Inheritance {
  const OpenResults& from;
  /// For each task of the new file, the finished task of the old one that is the same.
  std::vector<std::optional<size_t>> tasks;
  bool keeps_old_file = false;  ///< Beside the new one, under a name that `lay_out` prints.
};

/// Replaces the file at `path`, whole or not at all, by one with this layout and all its space
/// reserved. Returns which tasks are finished: those of `earlier` that are sound. What users added
/// to that file is kept too. After a stop signal it throws `Stopped` and changes nothing.
std::vector<bool> lay_out(const std::filesystem::path& path, const ResultsLayout& layout,
                          const Inheritance* earlier = nullptr);

/// Removes what `lay_out` left beside `path` if it was killed.
void remove_unfinished_layout(const std::filesystem::path& path);

/// Marks these tasks as waiting. No one in this process may have the file open.
void clear_records(const std::filesystem::path& path, std::span<const size_t> tasks);

}  // namespace abstrata

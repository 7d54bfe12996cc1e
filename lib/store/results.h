#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "store/entry.h"
#include "store/outputs.h"

namespace abstrata {

struct OpenResults;

/// A results file as it was when opened. Needs no MPI, and works while a job writes the file.
/// Reads check their checksums, and throw `InputError` where the file is damaged.
class Results {
 public:
  /// Refuses a file that is missing, is not a results file, or has a newer format.
  explicit Results(const std::filesystem::path& path);
  Results(Results&&) noexcept;
  ~Results();

  const std::filesystem::path& path() const;
  const Provenance& provenance() const;
  const std::vector<Entry>& entries() const;
  const std::vector<StoredTask>& tasks() const;
  bool done(const Entry& entry) const { return tasks()[entry.task].state == TaskState::done; }

  /// Whether a job has the file open for writing now.
  bool in_use() const;

  /// These three take a finished task. Arrays come cut to the rows that the task filled.
  std::vector<Scalar> scalars(size_t task) const;
  std::vector<std::string> array_names(size_t task) const;
  Array array(size_t task, const std::string& name) const;

  /// Reads everything, and returns the tasks whose record or data fails its checksum.
  std::vector<size_t> damaged_tasks() const;

 private:
  std::unique_ptr<OpenResults> file_;
};

}  // namespace abstrata

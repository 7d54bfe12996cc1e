#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string_view>
#include <vector>

#include "results/measurements.h"
#include "results/recorded_study.h"
#include "store/results.h"

namespace abstrata {

/// An entry and the file to read it from. Valid for as long as its pool.
struct PooledEntry {
  const Results* file;
  const Entry* entry;

  const StoredTask& task() const { return file->tasks()[entry->task]; }
  bool done() const { return file->done(*entry); }
  const Place& place() const { return entry->place; }

  // All the rest take a finished entry.

  /// Its value is NaN if the entry has no such quantity.
  Scalar scalar(const Quantity& quantity) const;

  bool has_array(const std::string& name) const;
  Array array(const std::string& name) const { return file->array(entry->task, name); }
  /// These two are empty if the entry has no such array.
  template <class T>
  std::vector<T> vector(const StoredArray<T>& stored) const {
    if (!has_array(stored.name)) return {};
    if constexpr (std::is_same_v<T, std::string>) {
      return array(stored.name).texts();
    } else {
      return array(stored.name).template vector<T>();
    }
  }
  template <class T>
  Matrix<T> matrix(const StoredArray<T>& stored) const {
    return has_array(stored.name) ? array(stored.name).template matrix<T>() : Matrix<T>{};
  }
};

/// One or more results files, read as one study.
class Pool {
 public:
  /// Refuses files whose settings or input data differ, and names the key.
  explicit Pool(const std::vector<std::filesystem::path>& paths);

  const std::vector<Results>& files() const { return files_; }
  /// What several files have is listed once, from one that finished it if any did.
  const std::vector<PooledEntry>& entries() const { return entries_; }
  /// The finished entries of one kind, for one data set in one variant.
  std::vector<PooledEntry> finished(const Kind& kind, const std::string& data,
                                    const std::string& variant = Place{}.variant) const;
  /// The settings of all the files; where they may differ, as `seeds` may, the first that is set.
  const RecordedStudy& study() const { return study_; }
  /// Whether a job is writing any of the files now.
  bool in_use() const;

  Measurements read_measurements() const;

 private:
  void pool_settings();
  void pool_entries();

  std::vector<Results> files_;
  std::vector<PooledEntry> entries_;
  /// By kind, data set and variant.
  std::map<std::array<std::string_view, 3>, std::vector<PooledEntry>> finished_;
  RecordedStudy study_;
};

}  // namespace abstrata

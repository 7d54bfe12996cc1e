#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "settings/setting_value.h"

namespace abstrata {

struct GivenSetting;
struct StudyDocument;

/// One table of a study file. Its values are read with `read_keys` (keys.h). Keys that nothing
/// reads are refused, so read every table that applies, whether or not its analysis runs.
class Settings {
 public:
  /// The table under `key`, which may be absent: then all its keys have their defaults.
  Settings table(const std::string& key) const;
  /// The keys here in the file's order, for tables such as [data] whose keys are users' names.
  /// Refuses names that could not be a group of the results file.
  std::vector<std::string> names() const;
  /// This table with the keys of `changes` taking precedence: how a variant sees it.
  Settings changed_by(const Settings& changes) const;
  /// This table with one item in the place of the list at `key`: how a point of a grid sees it.
  Settings at_item(const std::string& key, size_t index) const;

  ValueType type(const std::string& key) const;
  /// Empty unless the value is a list.
  std::vector<SettingValue> items(const std::string& key) const;
  bool has(const std::string& key) const { return type(key) != ValueType::absent; }

  /// Passes the value of `key`, or null, to `take`, which returns what to record as its value.
  void read(const std::string& key, bool required, bool applies,
            const std::function<std::optional<std::string>(const SettingValue*)>& take) const;

  /// `path`, the value of `key` or part of it, as a usable path: relative ones start at the study
  /// file or, if set on the command line, at the working directory.
  std::filesystem::path locate(const std::string& key, const std::string& path) const;

  /// Throws an `InputError` that starts with the file, line and key. An empty key is this table.
  [[noreturn]] void reject(const std::string& key, const std::string& problem) const;

  /// Refuses any of `given`, the value of `key`, that is not `valid`.
  void require_among(const std::string& key, const std::vector<std::string>& given,
                     const std::vector<std::string>& valid) const;

  /// The result of `work`, whose refusal is reported as one of `key`.
  auto refusing_at(const std::string& key, const auto& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      reject(key, error.what());
    }
  }

 private:
  friend class StudyFile;
  using Path = std::vector<std::string>;
  Settings(std::shared_ptr<StudyDocument> document, std::vector<Path> paths);

  /// The setting that applies, or null.
  const GivenSetting* find(const std::string& key) const;
  void record(const std::string& key, const std::optional<std::string>& value) const;
  void mark_read(const std::string& key) const;
  [[noreturn]] void reject_missing(const std::string& key) const;

  std::shared_ptr<StudyDocument> document_;
  std::vector<Path> paths_;  // Looked up in order.
  std::map<std::string, size_t> chosen_items_;
};

}  // namespace abstrata

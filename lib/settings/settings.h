#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "settings/definition.h"

namespace abstrata {

/// Inclusive bounds of a setting.
template <class T>
struct Bounds {
  T least = std::numeric_limits<T>::lowest();
  T most = std::numeric_limits<T>::max();
};

struct StudyDocument;

/// One table of a study file. Reading a key is what declares it: keys that nothing reads are
/// refused, and each value read, given or default, is recorded in the results file. So read every
/// key that applies, whether or not its analysis runs. A key without a fallback (`required`) must
/// be given. Wherever a list is expected, a single value counts as a list of one.
class Settings {
 public:
  static constexpr std::nullopt_t required = std::nullopt;
  template <class T>
  using Fallback = std::optional<T>;

  /// The table under `key`, which may be absent: then all its keys have their defaults.
  Settings table(const std::string& key) const;
  /// The keys here in the file's order, for tables such as [data] whose keys are users' names.
  /// Refuses names that could not be a group of the results file.
  std::vector<std::string> names() const;
  /// This table with the keys of `changes` taking precedence: how a variant sees it.
  Settings changed_by(const Settings& changes) const;

  enum class Type { absent, flag, number, text, list, table };
  Type type(const std::string& key) const;
  bool has(const std::string& key) const { return type(key) != Type::absent; }

  bool flag(const std::string& key, bool fallback) const;
  int64_t integer(const std::string& key, Fallback<int64_t> fallback,
                  Bounds<int64_t> bounds = {}) const;
  /// Always finite.
  double real(const std::string& key, Fallback<double> fallback, Bounds<double> bounds = {}) const;
  std::string text(const std::string& key, const Fallback<std::string>& fallback) const;
  std::string choice(const std::string& key, const Fallback<std::string>& fallback,
                     const std::vector<std::string>& valid) const;

  std::vector<int64_t> integers(const std::string& key,
                                const Fallback<std::vector<int64_t>>& fallback,
                                Bounds<int64_t> bounds = {}) const;
  std::vector<double> reals(const std::string& key, const Fallback<std::vector<double>>& fallback,
                            Bounds<double> bounds = {}) const;
  /// Whole numbers count as their digits.
  std::vector<std::string> texts(const std::string& key,
                                 const Fallback<std::vector<std::string>>& fallback) const;
  std::vector<std::string> choices(const std::string& key,
                                   const Fallback<std::vector<std::string>>& fallback,
                                   const std::vector<std::string>& valid) const;
  /// A list of lists of text; empty if absent.
  std::vector<std::vector<std::string>> text_lists(const std::string& key) const;

  /// `path`, the value of `key` or part of it, as a usable path: relative ones start at the study
  /// file or, if set on the command line, at the working directory.
  std::filesystem::path locate(const std::string& key, const std::string& path) const;

  /// The values read so far through this object and its copies, not through its subtables. Each
  /// call of `table` or `changed_by` starts a new record.
  const Definition& definition() const { return *read_; }

  /// Throws an `InputError` that starts with the file, line and key. An empty key is this table.
  [[noreturn]] void reject(const std::string& key, const std::string& problem) const;

 private:
  friend class StudyFile;
  friend struct SettingReader;
  using Path = std::vector<std::string>;
  Settings(std::shared_ptr<StudyDocument> document, std::vector<Path> paths);

  std::shared_ptr<StudyDocument> document_;
  std::vector<Path> paths_;  // Looked up in order; the last names the keys.
  std::shared_ptr<Definition> read_ = std::make_shared<Definition>();
};

}  // namespace abstrata

#pragma once

#include <map>
#include <string>
#include <vector>

namespace abstrata {

/// The settings that a results file records.
struct RecordedStudy {
  using Key = std::vector<std::string>;  ///< Such as {"data", "mnist", "source"}.

  static RecordedStudy parse(const std::string& toml);

  /// The items of a list, a single value as a list of one, or nothing.
  std::vector<std::string> texts(const Key& key) const;
  /// The keys of the table at `key`.
  std::vector<std::string> names(const Key& key) const;

  std::map<Key, std::vector<std::string>> values;
};

}  // namespace abstrata

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "settings/setting_value.h"

namespace abstrata {

using KeyPath = std::vector<std::string>;

struct GivenSetting {
  SettingValue value;
  std::string origin;  ///< "study.toml, line 3", or the option that set it.
  size_t position = 0;
  bool from_file = false;
};

/// What a study says, and what has been read of it.
struct StudyDocument {
  std::string name;
  std::string source;  ///< The file as the user named it, or `name` if there is none.
  std::filesystem::path folder;
  std::map<KeyPath, GivenSetting> given;

  std::set<KeyPath> read;
  std::map<KeyPath, std::set<std::string>> valid_keys;             ///< By table.
  std::map<KeyPath, std::map<std::string, std::string>> resolved;  ///< By table, as TOML.
  std::map<KeyPath, std::optional<std::string>> grid_values;       ///< Unset where points disagree.

  /// The given keys directly inside `table`, in the order given.
  std::vector<std::string> keys_in(const KeyPath& table) const;
};

KeyPath operator+(KeyPath table, const std::string& key);

/// The path as TOML writes it, such as `data."my set".rows`.
std::string dotted(const KeyPath& path);

}  // namespace abstrata

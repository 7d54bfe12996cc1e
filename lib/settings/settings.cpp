#include "settings/settings.h"

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "core/text.h"
#include "settings/study_document.h"

namespace abstrata {
namespace {

bool is_usable_name(const std::string& name) {
  constexpr size_t longest_name = 64;
  const auto is_reserved = [](unsigned char c) {
    return c == '/' || c == '>' || std::iscntrl(c) != 0;
  };
  return !name.empty() && name.size() <= longest_name && name != "." && name != ".." &&
         std::ranges::none_of(name, is_reserved);
}

}  // namespace

const GivenSetting* Settings::find(const std::string& key) const {
  const GivenSetting* found = nullptr;
  for (const KeyPath& table : paths_) {
    document_->valid_keys[table].insert(key);
    const auto given = document_->given.find(table + key);
    if (found == nullptr && given != document_->given.end()) found = &given->second;
  }
  return found;
}

void Settings::record(const std::string& key, const std::optional<std::string>& value) const {
  const KeyPath& table = paths_.front();
  // A default that differs between the points of a grid has no one value to record.
  if (!chosen_items_.empty()) {
    const auto first = document_->grid_values.try_emplace(table + key, value).first;
    if (first->second != value) first->second.reset();
    if (!first->second) {
      document_->resolved[table].erase(key);
      return;
    }
  }
  if (value) document_->resolved[table][key] = *value;
}

void Settings::mark_read(const std::string& key) const {
  for (const KeyPath& table : paths_) document_->read.insert(table + key);
}

void Settings::reject_missing(const std::string& key) const {
  for (const std::string& other : document_->keys_in(paths_.front())) {
    if (!document_->read.contains(paths_.front() + other) &&
        !nearest_word(other, std::vector{key}).empty()) {
      reject(other, fmt::format("unknown key. Did you mean '{}'?", key));
    }
  }
  reject("", fmt::format("the key '{}' is missing. Add it.", key));
}

Settings::Settings(std::shared_ptr<StudyDocument> document, std::vector<Path> paths)
    : document_(std::move(document)), paths_(std::move(paths)) {}

Settings Settings::table(const std::string& key) const {
  if (const GivenSetting* given = find(key); given && given->value.type != ValueType::table) {
    reject(key, fmt::format("found {}. Give a table, such as [{}] with its keys below.",
                            as_toml(given->value), dotted(paths_.front() + key)));
  }
  mark_read(key);
  std::vector<Path> paths = paths_;
  for (Path& path : paths) path.push_back(key);
  return {document_, paths};
}

std::vector<std::string> Settings::names() const {
  std::vector<std::string> names = document_->keys_in(paths_.front());
  for (const std::string& name : names) {
    if (!is_usable_name(name)) reject(name, "a name has 1 to 64 bytes, and no '/' or '>'.");
  }
  return names;
}

Settings Settings::changed_by(const Settings& changes) const {
  std::vector<Path> paths = changes.paths_;
  paths.insert(paths.end(), paths_.begin(), paths_.end());
  return {document_, paths};
}

Settings Settings::at_item(const std::string& key, size_t index) const {
  Settings point = *this;
  point.chosen_items_[key] = index;
  return point;
}

std::vector<SettingValue> Settings::items(const std::string& key) const {
  const GivenSetting* const given = find(key);
  return given != nullptr ? given->value.items : std::vector<SettingValue>{};
}

ValueType Settings::type(const std::string& key) const {
  const GivenSetting* const given = find(key);
  return given != nullptr ? given->value.type : ValueType::absent;
}

void Settings::read(
    const std::string& key, bool required, bool applies,
    const std::function<std::optional<std::string>(const SettingValue*)>& take) const {
  const GivenSetting* const given = find(key);
  if (!applies) return;
  if (given == nullptr && required) reject_missing(key);
  try {
    if (const auto chosen = chosen_items_.find(key); chosen != chosen_items_.end()) {
      take(&given->value.items[chosen->second]);
      if (!document_->resolved[paths_.front()].contains(key)) record(key, as_toml(given->value));
    } else {
      record(key, take(given != nullptr ? &given->value : nullptr));
    }
    mark_read(key);
  } catch (const WrongValue& wrong) {
    reject(key, wrong.what());
  }
}

void Settings::require_among(const std::string& key, const std::vector<std::string>& given,
                             const std::vector<std::string>& valid) const {
  for (const std::string& word : given) {
    if (std::ranges::count(valid, word) > 0) continue;
    reject(key, fmt::format("'{}' is not known. {}", word, suggest(word, valid)));
  }
}

std::filesystem::path Settings::locate(const std::string& key, const std::string& path) const {
  const GivenSetting* const given = find(key);
  return given != nullptr && given->from_file ? document_->folder / path
                                              : std::filesystem::path(path);
}

void Settings::reject(const std::string& key, const std::string& problem) const {
  // The place is that of the key or, where it was not given, of the nearest table around it.
  for (const bool exact : {true, false}) {
    for (const Path& table : paths_) {
      const Path path = key.empty() ? table : table + key;
      const auto given = document_->given.find(exact ? path : table);
      if (given == document_->given.end()) continue;
      const std::string& origin = given->second.origin;
      if (given->second.from_file) refuse("{}: {}: {}", origin, dotted(path), problem);
      // The user typed an option or an operand, and may never have seen the key behind it.
      if (origin.starts_with('-')) refuse("{}: {}", origin, problem);
      refuse("{}", problem);
    }
  }
  const Path path = key.empty() ? paths_.front() : paths_.front() + key;
  refuse("{}: {}{}{}", document_->source, dotted(path), path.empty() ? "" : ": ", problem);
}

}  // namespace abstrata

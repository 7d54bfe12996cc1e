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

struct SettingReader {
  /// The setting that applies, or null.
  const GivenSetting* find(const std::string& key) const {
    const GivenSetting* found = nullptr;
    for (const KeyPath& table : settings.paths_) {
      document.valid_keys[table].insert(key);
      const auto given = document.given.find(table + key);
      if (found == nullptr && given != document.given.end()) found = &given->second;
    }
    return found;
  }

  void mark_read(const std::string& key) const {
    for (const KeyPath& table : settings.paths_) document.read.insert(table + key);
  }

  [[noreturn]] void reject_missing(const std::string& key) const {
    for (const std::string& other : document.keys_in(settings.paths_.front())) {
      if (!document.read.contains(settings.paths_.front() + other) &&
          !nearest_word(other, std::vector{key}).empty()) {
        settings.reject(other, fmt::format("unknown key. Did you mean '{}'?", key));
      }
    }
    settings.reject("", fmt::format("the key '{}' is missing. Add it.", key));
  }

  template <class T>
  T read(const std::string& key, const std::optional<T>& fallback, const auto& convert) const {
    const GivenSetting* const given = find(key);
    if (given == nullptr && !fallback) reject_missing(key);
    try {
      T value = given != nullptr ? convert(given->value) : *fallback;
      mark_read(key);
      document.resolved[settings.paths_.front()][key] = as_toml(value);
      settings.read_->set(dotted(settings.paths_.back() + key), as_toml(value), value == fallback);
      return value;
    } catch (const WrongValue& wrong) {
      settings.reject(key, wrong.what());
    }
  }

  const Settings& settings;
  StudyDocument& document = *settings.document_;
};

Settings::Settings(std::shared_ptr<StudyDocument> document, std::vector<Path> paths)
    : document_(std::move(document)), paths_(std::move(paths)) {}

Settings Settings::table(const std::string& key) const {
  const SettingReader reader{*this};
  if (const GivenSetting* given = reader.find(key); given && given->value.type != Type::table) {
    reject(key, fmt::format("found {}. Give a table, such as [{}] with its keys below.",
                            as_toml(given->value), dotted(paths_.front() + key)));
  }
  reader.mark_read(key);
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

Settings::Type Settings::type(const std::string& key) const {
  const GivenSetting* const given = SettingReader{*this}.find(key);
  return given != nullptr ? given->value.type : Type::absent;
}

bool Settings::flag(const std::string& key, bool fallback) const {
  return SettingReader{*this}.read(key, std::optional(fallback), to_flag);
}

int64_t Settings::integer(const std::string& key, Fallback<int64_t> fallback,
                          Bounds<int64_t> bounds) const {
  return SettingReader{*this}.read(key, fallback, ToInteger{bounds});
}

double Settings::real(const std::string& key, Fallback<double> fallback,
                      Bounds<double> bounds) const {
  return SettingReader{*this}.read(key, fallback, ToReal{bounds});
}

std::string Settings::text(const std::string& key, const Fallback<std::string>& fallback) const {
  return SettingReader{*this}.read(key, fallback, to_text);
}

std::string Settings::choice(const std::string& key, const Fallback<std::string>& fallback,
                             const std::vector<std::string>& valid) const {
  return SettingReader{*this}.read(key, fallback, ToChoice{valid});
}

std::vector<int64_t> Settings::integers(const std::string& key,
                                        const Fallback<std::vector<int64_t>>& fallback,
                                        Bounds<int64_t> bounds) const {
  return SettingReader{*this}.read(key, fallback, to_list(ToInteger{bounds}));
}

std::vector<double> Settings::reals(const std::string& key,
                                    const Fallback<std::vector<double>>& fallback,
                                    Bounds<double> bounds) const {
  return SettingReader{*this}.read(key, fallback, to_list(ToReal{bounds}));
}

std::vector<std::string> Settings::texts(const std::string& key,
                                         const Fallback<std::vector<std::string>>& fallback) const {
  return SettingReader{*this}.read(key, fallback, to_list(to_text));
}

std::vector<std::string> Settings::choices(const std::string& key,
                                           const Fallback<std::vector<std::string>>& fallback,
                                           const std::vector<std::string>& valid) const {
  return SettingReader{*this}.read(key, fallback, to_list(ToChoice{valid}));
}

std::vector<std::vector<std::string>> Settings::text_lists(const std::string& key) const {
  const std::optional none = std::vector<std::vector<std::string>>{};
  return SettingReader{*this}.read(key, none, to_list(to_list(to_text)));
}

std::filesystem::path Settings::locate(const std::string& key, const std::string& path) const {
  const GivenSetting* const given = SettingReader{*this}.find(key);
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

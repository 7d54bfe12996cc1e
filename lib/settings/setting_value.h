#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/text.h"
#include "settings/settings.h"

namespace abstrata {

/// A TOML value. The keys of a table are not inside it: each has its own path.
struct SettingValue {
  Settings::Type type = Settings::Type::absent;
  bool flag = false;
  double real = 0;
  std::optional<int64_t> integer;  ///< Where the number is whole.
  std::string text;
  std::vector<SettingValue> items;
};

std::string as_toml(bool flag);
std::string as_toml(int64_t number);
std::string as_toml(double number);
std::string as_toml(const std::string& text);
std::string as_toml(const SettingValue& value);

template <class T>
std::string as_toml(const std::vector<T>& items) {
  std::vector<std::string> written;
  written.reserve(items.size());
  for (const T& item : items) written.push_back(as_toml(item));
  return "[" + join(written) + "]";
}

/// Thrown by the converters below. Whoever catches it adds the file, line and key.
struct WrongValue : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool to_flag(const SettingValue& value);
std::string to_text(const SettingValue& value);

struct ToInteger {
  Bounds<int64_t> bounds;
  int64_t operator()(const SettingValue& value) const;
};

struct ToReal {
  Bounds<double> bounds;
  double operator()(const SettingValue& value) const;
};

struct ToChoice {
  const std::vector<std::string>& valid;
  std::string operator()(const SettingValue& value) const;
};

/// A converter for lists, in which a single value counts as a list of one.
auto to_list(auto to_item) {
  return [to_item](const SettingValue& value) {
    std::vector<decltype(to_item(value))> items;
    if (value.type != Settings::Type::list) items.push_back(to_item(value));
    for (const SettingValue& item : value.items) items.push_back(to_item(item));
    return items;
  };
}

}  // namespace abstrata

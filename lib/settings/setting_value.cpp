#include "settings/setting_value.h"

#include <algorithm>

#include "settings/study_file.h"

namespace abstrata {
namespace {

[[noreturn]] void expected(const std::string& what, const SettingValue& found) {
  throw WrongValue(fmt::format("found {}. Give {}.", as_toml(found), what));
}

template <class T>
std::string within(const std::string& noun, Bounds<T> bounds) {
  const bool has_least = bounds.least != Bounds<T>{}.least;
  const bool has_most = bounds.most != Bounds<T>{}.most;
  if (has_least && has_most) {
    return fmt::format("{} from {} to {}", noun, bounds.least, bounds.most);
  }
  if (has_least) return fmt::format("{} of at least {}", noun, bounds.least);
  return has_most ? fmt::format("{} of at most {}", noun, bounds.most) : noun;
}

}  // namespace

std::string as_toml(bool flag) { return flag ? "true" : "false"; }
std::string as_toml(int64_t number) { return std::to_string(number); }
std::string as_toml(double number) { return fmt::format("{}", number); }
std::string as_toml(const std::string& text) { return quote_toml(text); }

std::string as_toml(const SettingValue& value) {
  switch (value.type) {
    case Settings::Type::flag:
      return as_toml(value.flag);
    case Settings::Type::number:
      return value.integer ? as_toml(*value.integer) : as_toml(value.real);
    case Settings::Type::text:
      return as_toml(value.text);
    case Settings::Type::list:
      return as_toml(value.items);
    default:
      return "a table";
  }
}

bool to_flag(const SettingValue& value) {
  if (value.type != Settings::Type::flag) expected("true or false", value);
  return value.flag;
}

std::string to_text(const SettingValue& value) {
  if (value.integer) return as_toml(*value.integer);
  if (value.type != Settings::Type::text) expected("text in quotes", value);
  return value.text;
}

int64_t ToInteger::operator()(const SettingValue& value) const {
  if (!value.integer || *value.integer < bounds.least || *value.integer > bounds.most) {
    expected(within("a whole number", bounds), value);
  }
  return *value.integer;
}

double ToReal::operator()(const SettingValue& value) const {
  const bool in_bounds = value.real >= bounds.least && value.real <= bounds.most;
  if (value.type != Settings::Type::number || !in_bounds) {
    expected(within("a number", bounds), value);
  }
  return value.real;
}

std::string ToChoice::operator()(const SettingValue& value) const {
  std::string text = value.type == Settings::Type::text ? value.text : as_toml(value);
  if (std::ranges::find(valid, text) == valid.end()) {
    throw WrongValue(fmt::format("'{}' is not known. {}", text, suggest(text, valid)));
  }
  return text;
}

}  // namespace abstrata

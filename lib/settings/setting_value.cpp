#include "settings/setting_value.h"

#include <fmt/format.h>

#include <algorithm>

#include "settings/study_file.h"

namespace abstrata {
namespace {

[[noreturn]] void expected(const std::string& what, const SettingValue& found) {
  throw WrongValue(fmt::format("found {}. Give {}.", as_toml(found), what));
}

void require_within(Bounds bounds, bool right_type, const std::string& noun,
                    const SettingValue& value) {
  const auto [least, most] = bounds;
  if (right_type && std::isfinite(value.real) && value.real >= least && value.real <= most) return;
  if (std::isinf(least)) expected(noun, value);
  if (std::isinf(most)) expected(fmt::format("{} of at least {}", noun, least), value);
  expected(fmt::format("{} from {} to {}", noun, least, most), value);
}

}  // namespace

std::string as_toml(double number) { return fmt::format("{}", number); }
std::string as_toml(const std::string& text) { return quote_toml(text); }

std::string as_toml(const SettingValue& value) {
  std::vector<std::string> items;
  switch (value.type) {
    case ValueType::flag:
      return as_toml(value.flag);
    case ValueType::number:
      return value.integer ? as_toml(*value.integer) : as_toml(value.real);
    case ValueType::text:
      return as_toml(value.text);
    case ValueType::list:
      for (const SettingValue& item : value.items) items.push_back(as_toml(item));
      return "[" + join(items) + "]";
    default:
      return "a table";
  }
}

bool to_flag(const SettingValue& value) {
  if (value.type != ValueType::flag) expected("true or false", value);
  return value.flag;
}

std::string to_text(const SettingValue& value) {
  if (value.integer) return as_toml(*value.integer);
  if (value.type != ValueType::text) expected("text in quotes", value);
  return value.text;
}

int64_t to_integer(const SettingValue& value, Bounds bounds) {
  require_within(bounds, value.integer.has_value(), "a whole number", value);
  return *value.integer;
}

double to_real(const SettingValue& value, Bounds bounds) {
  require_within(bounds, value.type == ValueType::number, "a number", value);
  return value.real;
}

size_t to_choice(const SettingValue& value, const std::vector<std::string>& words) {
  const std::string text = value.type == ValueType::text ? value.text : as_toml(value);
  const auto found = std::ranges::find(words, text);
  if (found == words.end()) {
    throw WrongValue(fmt::format("'{}' is not known. {}", text, suggest(text, words)));
  }
  return found - words.begin();
}

std::variant<double, std::string> to_number_or_word(const SettingValue& value, Bounds bounds,
                                                    const std::vector<std::string>& words) {
  if (value.type == ValueType::number) return to_real(value, bounds);
  if (words.empty() || std::ranges::count(words, value.text) > 0) return to_text(value);
  expected((words.size() > 1 ? "a number, or one of " : "a number, or ") + join(words), value);
}

}  // namespace abstrata

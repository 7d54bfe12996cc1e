#include "store/definition_text.h"

#include <fmt/format.h>

#include <sstream>

namespace abstrata {

std::map<std::string, DefinedValue> defined_values(const std::string& text) {
  constexpr std::string_view effort_mark = "effort ";
  std::map<std::string, DefinedValue> values;
  std::istringstream lines(text);
  std::string table;
  for (std::string line; std::getline(lines, line);) {
    const bool is_effort = line.starts_with(effort_mark) && !line.starts_with("effort = ");
    if (is_effort) line.erase(0, effort_mark.size());
    const size_t equals = line.find(" = ");
    if (line.starts_with('[')) {
      table = line.substr(1, line.size() - 2) + ".";
    } else if (equals != std::string::npos) {
      values[table + line.substr(0, equals)] = {line.substr(equals + 3), is_effort};
    }
  }
  return values;
}

std::vector<Difference> differences(const std::string& before, const std::string& after) {
  if (before == after) return {};
  const auto old_values = defined_values(before);
  const auto new_values = defined_values(after);
  std::vector<Difference> found;
  for (const auto& [key, value] : old_values) {
    const auto now = new_values.find(key);
    if (now == new_values.end()) {
      found.push_back({key, value.text, std::nullopt});
    } else if (now->second.text != value.text) {
      found.push_back({key, value.text, now->second.text, now->second.is_effort});
    }
  }
  for (const auto& [key, value] : new_values) {
    if (!old_values.contains(key))
      found.push_back({key, std::nullopt, value.text, value.is_effort});
  }
  return found;
}

std::string describe(const Difference& difference) {
  const auto& [key, before, after, is_effort] = difference;
  if (!before) return fmt::format("{} is now {}", key, after.value_or(""));
  return fmt::format("{} was {} and is {}", key, *before, after ? "now " + *after : "gone");
}

std::string value_in(const std::string& text, const std::string& key) {
  return defined_values(text)[key].text;
}

}  // namespace abstrata

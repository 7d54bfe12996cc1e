#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace abstrata {

struct DefinedValue {
  std::string text;
  bool is_effort = false;
};

/// The lines `key = value` of a definition or a resolved study.
std::map<std::string, DefinedValue> defined_values(const std::string& text);

/// A key that two texts of `key = value` lines do not give the same value.
struct Difference {
  std::string key;  ///< After its `[table]`, if any, and without the mark `effort`.
  std::optional<std::string> before;
  std::optional<std::string> after;
  bool is_effort = false;  ///< The later text has the line as `effort key = value`.
};

/// For definitions and for resolved studies. Keys that `before` lacks come last.
std::vector<Difference> differences(const std::string& before, const std::string& after);

/// "seeds was 2 and is now 1".
std::string describe(const Difference& difference);

/// The value of `key` in such a text, or "".
std::string value_in(const std::string& text, const std::string& key);

}  // namespace abstrata

#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "core/text.h"

namespace abstrata {

enum class ValueType { absent, flag, number, text, list, table };

/// A TOML value. The keys of a table are not inside it: each has its own path.
struct SettingValue {
  ValueType type = ValueType::absent;
  bool flag = false;
  double real = 0;
  std::optional<int64_t> integer;  ///< Where the number is whole.
  std::string text;
  std::vector<SettingValue> items;
};

std::string as_toml(double number);
std::string as_toml(const std::string& text);
std::string as_toml(const SettingValue& value);
template <std::integral T>
std::string as_toml(T number) {
  if constexpr (std::is_same_v<T, bool>) return number ? "true" : "false";
  return std::to_string(number);
}

/// Inclusive bounds of a number.
struct Bounds {
  Bounds() = default;
  Bounds(auto low, auto high) : least(static_cast<double>(low)), most(static_cast<double>(high)) {}

  double least = -INFINITY;
  double most = INFINITY;
};

/// Thrown by the converters below. Whoever catches it adds the file, line and key.
struct WrongValue : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool to_flag(const SettingValue& value);
/// Whole numbers count as their digits.
std::string to_text(const SettingValue& value);
int64_t to_integer(const SettingValue& value, Bounds bounds);
/// Always finite.
double to_real(const SettingValue& value, Bounds bounds);
/// The position among `words`.
size_t to_choice(const SettingValue& value, const std::vector<std::string>& words);
std::variant<double, std::string> to_number_or_word(const SettingValue& value, Bounds bounds,
                                                    const std::vector<std::string>& words);

}  // namespace abstrata

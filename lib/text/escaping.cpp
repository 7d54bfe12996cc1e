#include "text/escaping.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace abstrata {
namespace {

/// The bytes in the first character, or 0 unless it is one that XML allows and that prints.
size_t printing_character_bytes(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  const auto bytes = static_cast<size_t>(std::countl_one(lead));
  if (bytes < 2 || bytes > 4 || bytes > text.size()) return 0;
  uint32_t code = lead & (0x7fU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  const uint32_t least = bytes == 2 ? 0xa0 : bytes == 3 ? 0x800 : 0x10000;
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code < least || code > 0x10ffff || is_surrogate || (code | 1) == 0xffff ? 0 : bytes;
}

bool looks_like_formula(const std::string& text) {
  if (text.empty() || std::string_view("=+-@\t\r").find(text.front()) == std::string_view::npos) {
    return false;
  }
  double number = NAN;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr != end || !std::isfinite(number);
}

}  // namespace

std::string displayable(std::string_view text, size_t most) {
  std::string shown;
  size_t last_start = 0;
  for (size_t count = 0; !text.empty(); ++count) {
    if (count == most) return shown.erase(last_start) + "…";
    last_start = shown.size();
    const size_t bytes = printing_character_bytes(text);
    shown += bytes > 0 ? text.substr(0, bytes) : "\ufffd";
    text.remove_prefix(bytes > 0 ? bytes : 1);
  }
  return shown;
}

size_t displayed_length(std::string_view text) {
  size_t length = 0;
  for (; !text.empty(); ++length)
    text.remove_prefix(std::max<size_t>(printing_character_bytes(text), 1));
  return length;
}

std::string html_text(std::string_view text) {
  std::string safe;
  for (const char byte : text) {
    if (std::string_view("&<>\"'").find(byte) == std::string_view::npos) {
      safe += byte;
    } else {
      safe += fmt::format("&#{};", static_cast<int>(byte));
    }
  }
  return safe;
}

std::string csv_text(const std::string& text) {
  std::string field = looks_like_formula(text) ? "'" + text : text;
  // Spreadsheets in some languages split at a semicolon.
  if (field.find_first_of(",;\"\t\r\n") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char character : field) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::string csv_number(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

std::string gnuplot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : text) {
    const auto byte = static_cast<uint8_t>(character);
    // Digits are escaped too: gnuplot reads a fourth one after an escape that starts with 0.
    const bool is_plain = byte < 0x80 && (std::isalpha(byte) != 0 || byte == ' ');
    quoted += is_plain ? std::string(1, character) : fmt::format("\\{:03o}", byte);
  }
  return quoted + '"';
}

std::string file_name_part(std::string_view text) {
  std::string name;
  for (const char character : text) {
    const auto byte = static_cast<uint8_t>(character);
    const bool is_plain = byte >= 0x80 || std::isalnum(byte) != 0 || byte == '_' ||
                          (!name.empty() && (byte == '.' || byte == '-'));
    name += is_plain ? std::string(1, character) : fmt::format("%{:02X}", byte);
  }
  return name;
}

}  // namespace abstrata

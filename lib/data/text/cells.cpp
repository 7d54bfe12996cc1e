#include "data/text/cells.h"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cmath>

#include "core/error.h"

namespace abstrata {
namespace {

using boost::locale::conv::utf_to_utf;
constexpr size_t nowhere = std::string_view::npos;
constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// One pass that spares most files four: no byte is 0, a CR, or past ASCII.
bool is_plain_ascii(std::string_view text) {
  uint8_t marks = 0;
#pragma omp simd reduction(| : marks)
  for (size_t i = 0; i < text.size(); ++i) {  // NOLINT(modernize-loop-convert): for OpenMP.
    const auto byte = static_cast<uint8_t>(text[i]);
    marks |= byte | (byte == 0 ? 0xFF : 0) | (byte == '\r' ? 0xFF : 0);
  }
  return marks < 0x80;
}

std::string from_utf16(std::string_view bytes, size_t high_byte) {
  std::u16string units(bytes.size() / 2, 0);
  for (size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>(static_cast<uint8_t>(bytes[2 * i + high_byte]) << 8 |
                                     static_cast<uint8_t>(bytes[2 * i + 1 - high_byte]));
  }
  return utf_to_utf<char>(units);
}

void replace_all(std::string& text, std::string_view from, char to) {
  size_t kept = text.find(from);
  if (kept == nowhere) return;
  for (size_t next = kept; next < text.size(); ++kept) {
    const bool found = std::string_view(text).substr(next).starts_with(from);
    text[kept] = found ? to : text[next];
    next += found ? from.size() : 1;
  }
  text.resize(kept);
}

/// Where the quote is that closes the one at `start`. Two in a row stand for one.
size_t closing_quote(std::string_view line, size_t start) {
  size_t quote = line.find('"', start + 1);
  while (quote != nowhere && line.substr(quote + 1).starts_with('"')) {
    quote = line.find('"', quote + 2);
  }
  return quote;
}

std::string_view without_comment(std::string_view line) {
  for (size_t sign = line.find('#', 1); sign != nowhere; sign = line.find('#', sign + 1)) {
    // "cell #1" and "#N/A" are cells.
    if (is_blank(line[sign - 1]) && (sign + 1 == line.size() || is_blank(line[sign + 1]))) {
      return line.find('"') < sign && line.find('"', sign) != nowhere ? line : line.substr(0, sign);
    }
  }
  return line;
}

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [after, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || after != end || !std::isfinite(value)) return {};
  return value;
}

}  // namespace

std::string normalise_text(std::string bytes, const std::string& file) {
  if (is_plain_ascii(bytes)) return bytes;
  if (bytes.starts_with("\xFF\xFE")) bytes = from_utf16(bytes, 1);
  if (bytes.starts_with("\xFE\xFF")) bytes = from_utf16(bytes, 0);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (bytes.find('\0') != nowhere) {
    refuse(
        "{} is not text, nor an IDX, .npy, .npz, HDF5 or MATLAB file (v5 or later). Save it as one "
        "of "
        "these.",
        file);
  }
  for (size_t at = bytes.find('\r'); at != nowhere; at = bytes.find('\r', at + 1)) {
    if (bytes[at + 1] != '\n') bytes[at] = '\n';
  }
  replace_all(bytes, no_break_space, ' ');
  replace_all(bytes, "\xE2\x88\x92", '-');  // The typographic minus sign.
  return bytes;
}

bool LineCursor::advance() {
  while (!rest.empty()) {
    line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    ++number;
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::string_view content = trimmed(line);
    if (content.empty()) continue;
    // A spreadsheet's error mark, in the first column, is a missing value and no comment.
    comment =
        content[0] == '%' || content.starts_with("//") ||
        (content[0] == '#' && !is_missing(content.substr(0, content.find_first_of(",;|\t "))));
    line = comment ? content.substr(content[0] == '/' ? 2 : 1) : without_comment(line);
    return true;
  }
  return false;
}

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  const bool spaced = separator == ' ';
  const char other_separator = spaced ? '\t' : separator;
  const auto is_padding = [&](char letter) {
    return is_blank(letter) && (spaced || letter != separator);
  };
  for (size_t start = 0; start <= line.size();) {
    while (start < line.size() && is_padding(line[start])) ++start;
    if (spaced && start == line.size()) return;
    const size_t quote =
        start < line.size() && line[start] == '"' ? closing_quote(line, start) : nowhere;
    size_t end = quote == nowhere ? start : quote;
    while (end < line.size() && line[end] != separator && line[end] != other_separator) ++end;
    std::string_view cell = trimmed({line.data() + start, end - start});
    if (quote != nowhere && quote + 1 == start + cell.size()) {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
    start = end + 1;
  }
}

size_t filled_cells(const std::vector<std::string_view>& cells) {
  size_t filled = cells.size();
  while (filled > 0 && cells[filled - 1].empty()) --filled;
  return filled;
}

std::optional<double> parse_number(std::string_view cell) {
  if (cell.size() == 1 && cell[0] >= '0' && cell[0] <= '9') return cell[0] - '0';
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  if (const std::optional<double> value = parse_plain(cell)) return value;
  if (spells(cell, "true")) return 1;
  if (spells(cell, "false")) return 0;
  std::array<char, 64> copy{};
  const size_t comma = cell.find(',');
  if (comma == 0 || comma == nowhere || comma + 1 == cell.size() || cell.size() > copy.size()) {
    return {};
  }
  cell.copy(copy.data(), copy.size());
  copy[comma] = '.';
  return parse_plain({copy.data(), cell.size()});
}

std::optional<double> parse_answer(std::string_view cell) {
  if (spells(cell, "y") || spells(cell, "yes") || spells(cell, "t")) return 1;
  if (spells(cell, "n") || spells(cell, "no") || spells(cell, "f")) return 0;
  return {};
}

bool is_missing(std::string_view cell) {
  if (!cell.empty() && cell[0] >= '0' && cell[0] <= '9') return false;
  static constexpr auto marks = std::to_array<std::string_view>(
      {"",        "-",     "--",    "?",      ".",      "na",       "n/a",      "<na>",
       "nan",     "-nan",  "null",  "none",   "inf",    "-inf",     "#n/a",     "#div/0!",
       "#value!", "#ref!", "#num!", "#name?", "#null!", "infinity", "-infinity"});
  return std::ranges::any_of(marks, [&](std::string_view mark) { return spells(cell, mark); });
}

bool is_bit_string(std::string_view cell) {
  return cell.size() > 1 && cell.find_first_not_of("01") == nowhere;
}

bool spells(std::string_view cell, std::string_view word) {
  return std::ranges::equal(cell, word, [](char letter, char lower) {
    return std::tolower(static_cast<unsigned char>(letter)) == lower;
  });
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return lower;
}

std::string cell_text(std::string_view cell) {
  std::string text(cell);
  replace_all(text, "\"\"", '"');
  if (utf_to_utf<char>(text) == text) return text;
  // Not UTF-8, so Latin-1: what Excel writes in Western Europe.
  std::u16string letters;
  for (const char byte : text) letters.push_back(static_cast<uint8_t>(byte));
  return utf_to_utf<char>(letters);
}

std::string excerpt(std::string_view cell) {
  constexpr size_t longest = 40;
  std::string text = utf_to_utf<char>(std::string(cell.substr(0, longest)));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return cell.size() > longest ? text + "..." : text;
}

}  // namespace abstrata

#include "report/text_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/text.h"

namespace abstrata {
namespace {

constexpr size_t column_gap = 2;
constexpr size_t widest_cell = 48;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

size_t shown_width(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, starts_character));
}

/// Users' text cut to `width`, and without the control characters that a terminal would act on.
std::string printable(std::string text, size_t width) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  if (shown_width(text) <= width) return text;
  size_t end = 0;
  for (size_t shown = 0; !starts_character(text[end]) || shown++ < width - 3;) ++end;
  return text.substr(0, end) + "...";
}

void print_columns(const AlignedTable& table, std::span<const size_t> widths, size_t first,
                   size_t last, std::ostream& out) {
  for (const auto& row : table.rows) {
    std::string line;
    for (size_t column = 0; column < last; ++column) {
      if (column >= table.labels && column < first) continue;
      const std::string cell = printable(row[column], widest_cell);
      line.append(column_gap, ' ').append(cell).append(widths[column] - shown_width(cell), ' ');
    }
    out << line.erase(line.find_last_not_of(' ') + 1) << '\n';
  }
}

}  // namespace

void print_table(const AlignedTable& table, std::ostream& out) {
  if (table.rows.empty()) return;
  std::vector<size_t> widths(table.rows.front().size());
  for (const auto& row : table.rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::clamp(shown_width(row[i]), widths[i], widest_cell);
    }
  }
  size_t label_width = 0;
  for (size_t i = 0; i < table.labels; ++i) label_width += column_gap + widths[i];
  for (size_t first = table.labels; first < widths.size();) {
    size_t last = first + 1;
    size_t used = label_width + column_gap + widths[first];
    while (last < widths.size() && (used += column_gap + widths[last]) <= page_width) ++last;
    if (first > table.labels) out << '\n';
    print_columns(table, widths, first, last, out);
    first = last;
  }
}

void print_paragraph(const std::string& text, size_t indent, size_t hanging, std::ostream& out) {
  std::istringstream words(printable(text, SIZE_MAX));
  std::string line;
  size_t margin = indent;
  for (std::string word; words >> word;) {
    if (!line.empty() && margin + shown_width(line) + 1 + shown_width(word) > page_width) {
      out << std::string(margin, ' ') << std::exchange(line, "") << '\n';
      margin = indent + hanging;
    }
    line += line.empty() ? word : ' ' + word;
  }
  out << std::string(margin, ' ') << line << '\n';
}

std::string format_estimate(const Estimate& estimate, int digits) {
  const auto [mean, error, count] = estimate;
  if (std::isnan(mean)) return "-";
  const bool is_count = mean == std::round(mean) && std::abs(mean) < 1e12;
  std::string alone =
      is_count ? fmt::format("{:.0f}", mean + 0.) : fmt::format("{:.{}g}", mean, digits);
  if (std::isnan(error) || error == 0) return alone;
  const double size = std::max(std::abs(mean), error);
  if (!(size >= 1e-4 && size < 1e7)) return fmt::format("{}±{:.2g}", alone, error);
  const auto magnitude = [](double value) {
    return static_cast<int>(std::floor(std::log10(value)));
  };
  const int wanted = std::min(1 - magnitude(error), digits - 1 - magnitude(size));
  // An error should not round to 0 where two more places would show it.
  const int places = std::max({0, wanted, std::min(-magnitude(error), wanted + 2)});
  return fmt::format("{:.{}f}±{:.{}f}", mean, places, error, places);
}

std::string format_ranges(const std::set<int64_t>& numbers) {
  std::vector<std::string> ranges;
  for (auto first = numbers.begin(); first != numbers.end();) {
    const int64_t low = *first;
    int64_t high = low;
    while (++first != numbers.end() && *first == high + 1) ++high;
    ranges.push_back(low == high ? std::to_string(low) : fmt::format("{}-{}", low, high));
  }
  return join(ranges);
}

std::string counted(size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string numbered(const std::string& noun, const std::set<int64_t>& numbers) {
  return fmt::format("{}{} {}", noun, numbers.size() == 1 ? "" : "s", format_ranges(numbers));
}

}  // namespace abstrata

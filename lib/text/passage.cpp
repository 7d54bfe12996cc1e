#include "text/passage.h"

#include <algorithm>
#include <span>
#include <sstream>
#include <utility>

#include "text/escaping.h"

namespace abstrata {
namespace {

constexpr size_t column_gap = 2;
constexpr size_t widest_cell = 48;

void print_columns(const Table& table, std::span<const size_t> widths, size_t first, size_t last,
                   std::ostream& out) {
  for (const auto& row : table.rows) {
    std::string line;
    for (size_t column = 0; column < last; ++column) {
      if (column >= table.labels && column < first) continue;
      const std::string cell = displayable(row[column], widest_cell);
      line.append(column_gap, ' ')
          .append(cell)
          .append(widths[column] - displayed_length(cell), ' ');
    }
    out << line.erase(line.find_last_not_of(' ') + 1) << '\n';
  }
}

std::vector<size_t> column_widths(const Table& table) {
  std::vector<size_t> widths(table.rows.front().size());
  for (const auto& row : table.rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::clamp(displayed_length(row[i]), widths[i], widest_cell);
    }
  }
  return widths;
}

void print_table(const Table& table, std::ostream& out) {
  if (table.rows.empty()) return;
  const std::vector<size_t> widths = column_widths(table);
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

}  // namespace

bool fits_page(const Table& table) {
  size_t used = 0;
  for (const size_t width : column_widths(table)) used += column_gap + width;
  return used <= page_width;
}

void print_passage(const Passage& passage, std::ostream& out) {
  for (const std::string& text : passage.above) print_paragraph(text, column_gap, 2, out);
  print_table(passage.table, out);
  for (const std::string& text : passage.below) print_paragraph(text, column_gap, 2, out);
}

void print_paragraph(const std::string& text, size_t indent, size_t hanging, std::ostream& out) {
  std::istringstream words(text);
  std::string line;
  size_t margin = indent;
  for (std::string word; words >> word;) {
    word = displayable(word, SIZE_MAX);
    if (!line.empty() &&
        margin + displayed_length(line) + 1 + displayed_length(word) > page_width) {
      out << std::string(margin, ' ') << std::exchange(line, "") << '\n';
      margin = indent + hanging;
    }
    line += line.empty() ? word : ' ' + word;
  }
  out << std::string(margin, ' ') << line << '\n';
}

}  // namespace abstrata

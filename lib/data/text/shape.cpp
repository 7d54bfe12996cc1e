#include "data/text/shape.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.h"
#include "data/text/probe.h"

namespace abstrata {
namespace {

using ProbedLines = std::span<const ProbedLine>;

/// What a row of values is like.
struct UsualRow {
  size_t filled = 0;
  size_t cells = 0;
  std::vector<bool> numeric;
};

std::string_view cell_at(const ProbedLine& line, size_t column) {
  return column < line.cells.size() ? line.cells[column] : std::string_view();
}

bool is_value(std::string_view cell) { return is_bit_string(cell) || parse_number(cell); }
bool is_word(std::string_view cell) { return !is_value(cell) && !is_missing(cell); }

bool is_digits(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_spoilt_bit_string(std::string_view cell) {
  const size_t bits = std::ranges::count(cell, '0') + std::ranges::count(cell, '1');
  return 3 * bits >= 2 * cell.size();
}

/// A column with any number in it is one of numbers: a stray word in it is a fault to report.
bool holds_numbers(ProbedLines lines, size_t column) {
  return std::ranges::any_of(lines,
                             [&](const auto& line) { return is_value(cell_at(line, column)); });
}

UsualRow usual_row(const TextProbe& probe) {
  UsualRow row{usual_value(probe, [](const ProbedLine& line) { return line.filled; }),
               usual_value(probe, [](const ProbedLine& line) { return line.cells.size(); })};
  for (size_t column = 0; column < row.filled; ++column) {
    row.numeric.push_back(holds_numbers(probe.later_half(), column));
  }
  return row;
}

/// Whether a line above the values is a title or a header. One that is mostly numbers is
/// neither unless they could be names, so that a faulty first row is reported and not skipped.
bool is_heading(const ProbedLine& line, const UsualRow& usual) {
  if (line.filled == 1 && is_spoilt_bit_string(line.cells[0])) return false;
  size_t words = 0;
  size_t numbers = 0;
  std::set<std::string_view> numeric_names;
  for (size_t column = 0; column < line.filled; ++column) {
    if (column < usual.filled && !usual.numeric[column]) continue;
    const std::string_view cell = line.cells[column];
    words += is_word(cell) ? 1 : 0;
    numbers += is_value(cell) ? 1 : 0;
    if (is_digits(cell)) numeric_names.insert(cell);
  }
  if (numbers == 0) return words > 0 || (line.filled < usual.filled && is_word(line.cells[0]));
  if (words == 0) return false;
  if (words > numbers || (line.filled != usual.filled && is_word(line.cells[0]))) return true;
  const bool only_bits = numbers == numeric_names.count("0") + numeric_names.count("1");
  return numeric_names.size() == numbers && numbers > 1 && !only_bits;
}

/// Whether the line has, in a column of words, a word that the rows have there too.
bool shares_a_word(const ProbedLine& line, const UsualRow& usual, ProbedLines below) {
  for (size_t column = 0; line.filled == usual.filled && column < usual.filled; ++column) {
    if (usual.numeric[column] || !is_word(line.cells[column])) continue;
    const auto has_it = [&](const ProbedLine& row) {
      return cell_at(row, column) == line.cells[column];
    };
    if (std::ranges::any_of(below, has_it)) return true;
  }
  return false;
}

bool counts_up(const std::vector<std::string_view>& cells) {
  const size_t first = cells.at(0) == "1" ? 1 : 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(first + i)) return false;
  }
  return true;
}

bool all_distinct(std::span<const std::string_view> cells) {
  return std::set(cells.begin(), cells.end()).size() == cells.size();
}

bool all_numbers(ProbedLines lines, bool (*test)(double)) {
  return std::ranges::all_of(lines, [&](const ProbedLine& line) {
    return std::ranges::all_of(line.cells,
                               [&](auto cell) { return test(parse_number(cell).value_or(0)); });
  });
}

/// Whether the first of `lines` is a header of numbers, such as pandas' 0, 1, 2, ...
bool has_numeric_header(ProbedLines lines, const std::string& file) {
  const ProbedLine& first = lines[0];
  if (lines.size() < 2) return false;
  const bool has_index = first.cells[0].empty() && !lines[1].cells[0].empty();
  const std::vector names(first.cells.begin() + (has_index ? 1 : 0),
                          first.cells.begin() + std::max<size_t>(first.filled, has_index ? 1 : 0));
  if (names.empty() || !std::ranges::all_of(names, is_digits) || !all_distinct(names)) return false;
  const ProbedLines rest = lines.subspan(1);
  const bool rest_is_bits = all_numbers(rest, [](double x) { return x == 0 || x * x == 1; });
  if (has_index) return !rest_is_bits || counts_up(names);
  if (names.size() < 3) return false;
  if (rest_is_bits && rest.size() > 1) return true;
  if (!counts_up(names)) return false;
  if (names.size() >= 8 || !all_numbers(rest, [](double x) { return x == std::trunc(x); }))
    return true;
  refuse(
      "{}, line {}: '{}' could be column names or values. Set `header` (--header) to true or "
      "false.",
      file, first.number, excerpt(first.text));
}

std::vector<std::string_view> cells_down(ProbedLines lines, size_t column) {
  std::vector<std::string_view> cells;
  for (const ProbedLine& line : lines) cells.push_back(cell_at(line, column));
  return cells;
}

/// Whether a header may have one name too few, as R's write.table has above row names.
bool has_row_names(ProbedLines rows, const UsualRow& usual) {
  const std::vector<std::string_view> cells = cells_down(rows, 0);
  return !usual.numeric[0] || (rows.size() > 2 && counts_up(cells)) ||
         (rows[0].text.starts_with('"') && !rows[0].text.ends_with('"') && all_distinct(cells));
}

/// The cells of a line as one name for each column; none if their number does not fit.
std::vector<std::string> names_in(std::vector<std::string_view> cells, const UsualRow& usual,
                                  bool row_names) {
  cells.resize(filled_cells(cells));
  if (row_names && cells.size() + 1 == usual.filled && !cells.empty() && !cells[0].empty()) {
    cells.insert(cells.begin(), "");
  }
  std::vector<std::string> names;
  if (cells.size() < usual.filled || cells.size() > usual.cells) return names;
  for (const std::string_view cell : cells) names.push_back(cell_text(cell));
  return names;
}

/// Takes the names from the last heading that fits, unless it repeats itself as a row of units
/// does, or from a comment, where numpy.savetxt puts them.
void take_names(ProbedLines headings, ProbedLines rows, const UsualRow& usual, TextShape& shape) {
  const bool row_names = has_row_names(rows, usual);
  size_t header_line = 0;
  for (const ProbedLine& line : headings) {
    std::vector<std::string> names = names_in(line.cells, usual, row_names);
    if (names.empty() ||
        (header_line > 0 && !all_distinct(std::span(line.cells).first(line.filled))))
      continue;
    shape.names = std::move(names);
    header_line = line.number;
  }
  if (header_line > 0) shape.remarks.push_back(fmt::format("names from line {}", header_line));
  if (const size_t skipped = headings.size() - (header_line > 0 ? 1 : 0); skipped > 0) {
    shape.remarks.push_back(
        fmt::format("{} title line{} skipped", skipped, skipped > 1 ? "s" : ""));
  }
  if (header_line > 0) return;
  std::vector<std::string_view> cells;
  split_cells(rows[0].comment_above, shape.separator, cells);
  if (cells.size() < 2 || !std::ranges::all_of(cells, is_word)) return;
  shape.names = names_in(cells, usual, false);
  if (!shape.names.empty()) shape.remarks.emplace_back("names from the comment above the values");
}

ColumnKind kind_of(size_t column, ProbedLines rows, const std::vector<std::string>& names) {
  const bool named = !names.empty() && !names[column].empty();
  const auto all_cells = [&](const auto& test) {
    return std::ranges::all_of(rows, [&](const auto& row) { return test(cell_at(row, column)); });
  };
  if (!named && all_cells([](std::string_view cell) { return cell.empty(); }))
    return ColumnKind::blank;
  // An index that pandas has read back as a column and saved again is "Unnamed: 0".
  if (names.size() > 1 && (named ? names[column].starts_with("Unnamed: 0") : column == 0)) {
    return ColumnKind::index;
  }
  // Tables that were joined side by side have an index further along, in any order.
  if (!named && !names.empty() && rows.size() > 3 && all_cells(is_digits) &&
      all_distinct(cells_down(rows, column))) {
    return ColumnKind::index;
  }
  if (column == 0 && rows.size() > 3 && counts_up(cells_down(rows, 0))) return ColumnKind::counter;
  return all_cells(is_word) ? ColumnKind::text : ColumnKind::numbers;
}

/// Two columns with no header look just like two other kinds of file, so say how they were read.
void remark_on_two_columns(ProbedLines rows, bool header_is_given, TextShape& shape) {
  if (shape.kinds.size() != 2 || !shape.names.empty()) return;
  const std::string first = fmt::format("line {} ('{}')", rows[0].number, excerpt(rows[0].text));
  if (!header_is_given && cell_at(rows[0], 0) == "0" && cell_at(rows[0], 1) == "1") {
    shape.remarks.push_back(first + " taken as values: set `header` if it holds names");
  }
  const auto could_be_decimal = [](const ProbedLine& row) { return is_digits(cell_at(row, 1)); };
  if (shape.separator == ',' && std::ranges::all_of(rows, could_be_decimal) &&
      all_numbers(rows, [](double x) { return x == std::trunc(x); })) {
    shape.remarks.push_back(first + " taken as two values: a single column needs decimal points");
  }
}

}  // namespace

std::string TextShape::name_of(size_t column) const {
  return names.empty() || names[column].empty() ? std::to_string(column + 1) : names[column];
}

std::vector<std::string> TextShape::names_of(std::span<const size_t> columns) const {
  std::vector<std::string> found;
  for (const size_t column : columns) found.push_back(name_of(column));
  return found;
}

TextShape find_shape(std::string_view text, const std::string& file, std::optional<bool> header) {
  const TextProbe probe = probe_text(text);
  if (probe.lines.empty()) refuse("{} is empty. Check what wrote it.", file);
  const UsualRow usual = usual_row(probe);
  const ProbedLines lines = probe.lines;
  size_t start = 0;
  while (start < lines.size() && is_heading(lines[start], usual) &&
         !shares_a_word(lines[start], usual, lines.subspan(start + 1))) {
    ++start;
  }
  if (start == lines.size() || std::ranges::count(usual.numeric, true) == 0) {
    refuse(
        "{} has no rows of numbers: line {} is '{}'. Give numbers or True/False, separated by "
        "commas, semicolons, tabs or spaces.",
        file, lines.back().number, excerpt(lines.back().text));
  }
  TextShape shape{probe.separator};
  if (header.value_or(true)) take_names(lines.first(start), lines.subspan(start), usual, shape);
  const bool named = start > 0 && !shape.names.empty();
  if (!named && (header ? *header : has_numeric_header(lines.subspan(start), file))) {
    if (++start == lines.size()) refuse("{} has a header but no rows. Check what wrote it.", file);
    shape = {probe.separator};
    take_names(lines.first(start), lines.subspan(start), usual, shape);
  }
  const size_t columns = std::max(usual.filled, shape.names.size());
  for (size_t column = 0; column < columns; ++column) {
    shape.kinds.push_back(kind_of(column, lines.subspan(start), shape.names));
  }
  remark_on_two_columns(lines.subspan(start), header.has_value(), shape);
  shape.bit_strings =
      usual_value(probe, [](const ProbedLine& line) -> size_t {
        return line.filled > 0 && is_bit_string(line.cells[line.filled - 1]) ? 1 : 0;
      }) == 1;
  shape.answers = probe.answers;
  shape.answers.resize(columns);
  if (std::ranges::count(shape.answers, true) > 0)
    shape.remarks.emplace_back("yes or T taken as 1");
  shape.body = lines[start].before;
  return shape;
}

}  // namespace abstrata

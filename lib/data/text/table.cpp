#include "data/text/table.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.h"
#include "system/memory.h"

namespace abstrata {
namespace {

/// Whether the comma in a number could also set off thousands, as in 1,234.
bool could_be_thousands(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const size_t comma = cell.find(',');
  return comma <= 3 && cell[0] != '0' && cell.size() == comma + 4;
}

}  // namespace

TextTable::TextTable(ByteSource source, std::optional<bool> header, size_t block_bytes)
    : file_(source.name()),
      source_(std::move(source)),
      block_bytes_(block_bytes),
      text_(normalise_text(read_block(), file_)),
      shape_(find_shape(text_, file_, header)),
      commas_are_decimal_(shape_.separator == ';') {}

std::string TextTable::read_block() {
  const std::string_view start = earlier_lines_ == 0 ? source_.peek(2) : "";
  ended_ = block_bytes_ == 0 || start == "\xFF\xFE" || start == "\xFE\xFF";  // UTF-16.
  if (ended_) return source_.rest();
  std::string text = std::move(started_line_);
  // The first block must have the lines that tell the table's shape, however long they are.
  constexpr ptrdiff_t fewest_line_ends = 64;
  for (ptrdiff_t line_ends = 0; line_ends < fewest_line_ends;) {
    const size_t held = text.size();
    require_memory(4.0 * static_cast<double>(held), "reading " + file_, "Check that it has lines.");
    text.resize(held + block_bytes_);
    text.resize(held + source_.read(std::span(text).subspan(held)));
    ended_ = source_.peek(1).empty();
    if (ended_) return text;
    for (size_t i = held; i < text.size() && line_ends < fewest_line_ends; ++i) {
      line_ends += text[i] == '\n' || text[i] == '\r' ? 1 : 0;
    }
  }
  size_t end = text.find_last_of("\r\n", text.size() - 2) + 1;
  if (text[end] == '\n') ++end;
  started_line_ = text.substr(end);
  text.resize(end);
  return text;
}

bool TextTable::take_next_block() {
  if (ended_) return false;
  earlier_lines_ += std::ranges::count(text_, '\n');
  earlier_empty_rows_ += empty_rows_;
  text_ = normalise_text(read_block(), file_);
  shape_.body = {text_, earlier_lines_};
  return true;
}

void TextTable::for_each_row(const std::function<void(const TextRow&)>& visit,
                             const std::function<bool(const LineCursor&)>& take_whole) {
  TextRow row;
  empty_rows_ = 0;
  for (LineCursor cursor = shape_.body; cursor.advance();) {
    if (cursor.comment || (take_whole && take_whole(cursor))) continue;
    row.line = cursor.number;
    split_cells(cursor.line, shape_.separator, row.cells);
    if (filled_cells(row.cells) == 0) {
      ++empty_rows_;
      continue;
    }
    fit_to_columns(row);
    visit(row);
  }
  if (!ended_) return;
  check_decimal_marks();
  if (const size_t empty_rows = earlier_empty_rows_ + empty_rows_; empty_rows > 0) {
    const std::string remark =
        fmt::format("{} row{} of empty cells skipped", empty_rows, empty_rows > 1 ? "s" : "");
    if (std::ranges::count(shape_.remarks, remark) == 0) shape_.remarks.push_back(remark);
  }
}

void TextTable::fit_to_columns(TextRow& row) const {
  const size_t filled = filled_cells(row.cells);
  if (filled > columns() || row.cells.size() < columns()) {
    if (std::ranges::any_of(row.cells, [](auto cell) { return cell.starts_with('"'); })) {
      refuse("{}, line {} opens a quote that it does not close. Keep each cell on one line.", file_,
             row.line);
    }
    refuse(
        "{}, line {} has {} value{}, and the other rows have {}. Give every row the same "
        "columns, or start the line with # to skip it.",
        file_, row.line, filled, filled > 1 ? "s" : "", columns());
  }
  row.cells.resize(columns());
}

double TextTable::number(const TextRow& row, size_t column) {
  const std::string_view cell = row.cells[column];
  if (const std::optional<double> value = parse_number(cell)) {
    if (cell.size() > 1) note_decimal_mark(cell, row.line);
    return *value;
  }
  if (const std::optional<double> answer = parse_answer(cell); answer && shape_.answers[column]) {
    return *answer;
  }
  const std::string where = place(row.line, column);
  if (is_missing(cell)) {
    refuse("{} {}. Fill in the value or remove the row.", where,
           cell.empty() ? "is empty" : "holds " + excerpt(cell));
  }
  LineCursor first = shape_.body;
  first.advance();
  refuse(
      "{} holds '{}', which is not a number. {}", where, excerpt(cell),
      first.number == row.line && shape_.names.empty()
          ? "Correct it or, if this line holds the columns' names, set `header` (--header) to true."
          : "Correct it, or start the line with # to skip it.");
}

bool TextTable::read_plain_numbers(std::string_view text, std::span<double> numbers) const {
  // `number` is to see the first decimal point, which it notes.
  if (first_point_.line == 0 && text.find('.') != std::string_view::npos) return false;
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  const char* next = text.data();
  const char* const end = next + text.size();
  for (double& value : numbers) {
    if (&value != numbers.data() && (next == end || *next++ != shape_.separator)) return false;
    while (next != end && *next == ' ') ++next;
    const auto [after, error] = std::from_chars(next, end, value);
    if (error != std::errc() || !std::isfinite(value)) return false;
    next = after;
  }
  return next == end;
}

std::string TextTable::place(size_t line, size_t column) const {
  const bool named = !shape_.names.empty() && !shape_.names[column].empty();
  return fmt::format(
      "{}, line {}, column {}", file_, line,
      named ? "'" + excerpt(shape_.names[column]) + "'" : std::to_string(column + 1));
}

void TextTable::note_decimal_mark(std::string_view cell, size_t line) {
  const auto mark =
      std::ranges::find_if(cell, [](char sign) { return sign == '.' || sign == ','; });
  if (mark == cell.end()) return;
  MarkedCell& first = *mark == '.' ? first_point_ : first_comma_;
  if (first.line == 0) first = {std::string(cell), line};
  if (*mark == ',' && !commas_are_decimal_) commas_are_decimal_ = !could_be_thousands(cell);
}

void TextTable::check_decimal_marks() const {
  if (first_comma_.line == 0) return;
  constexpr std::string_view remedy = "Save it with decimal points and no thousands separators.";
  if (first_point_.line > 0) {
    refuse("{} has both '{}' (line {}) and '{}' (line {}), so its decimal mark is unclear. {}",
           file_, excerpt(first_point_.text), first_point_.line, excerpt(first_comma_.text),
           first_comma_.line, remedy);
  }
  if (!commas_are_decimal_) {
    refuse("{}, line {}: the comma in '{}' could mark decimals or thousands. {}", file_,
           first_comma_.line, excerpt(first_comma_.text), remedy);
  }
}

}  // namespace abstrata

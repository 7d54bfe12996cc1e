#include "data/text/probe.h"

#include <algorithm>
#include <map>
#include <utility>

namespace abstrata {
namespace {

constexpr size_t most_probed_lines = 400;
constexpr size_t fewest_probed_lines = 12;
constexpr size_t most_probed_bytes = 1 << 18;

/// The first separator that cuts the line into numbers, else the first that cuts it at all. The
/// order puts commas after what goes with decimal commas, and spaces after what goes with names.
size_t separator_of(const ProbedLine& line) {
  const auto plain = [](std::string_view cell) { return is_missing(cell) || parse_number(cell); };
  char first_found = 0;
  std::vector<std::string_view> cells;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    split_cells(line.text, separator, cells);
    if (cells.size() < 2) continue;
    if (std::ranges::all_of(cells, plain)) return separator;
    if (first_found == 0) first_found = separator;
  }
  return first_found == 0 ? ' ' : first_found;
}

/// Such words are values only in a column that has little else, and not in the header above it.
void translate_answers(TextProbe& probe) {
  const ProbedLine last = probe.lines.back();
  for (size_t column = 0; column < last.cells.size(); ++column) {
    size_t count = 0;
    size_t others = 0;
    for (const ProbedLine& line : probe.lines) {
      const std::string_view cell = column < line.cells.size() ? line.cells[column] : "";
      count += parse_answer(cell) ? 1 : 0;
      others += parse_answer(cell) || is_missing(cell) ? 0 : 1;
    }
    probe.answers.push_back(count > 1 && count > others);
  }
  const auto is_answer = [&](const ProbedLine& line, size_t column) {
    return column < probe.answers.size() && probe.answers[column] &&
           parse_answer(line.cells[column]);
  };
  const auto words_in = [&](const ProbedLine& line) {
    size_t words = 0;
    for (size_t column = 0; column < line.filled; ++column) {
      const std::string_view cell = line.cells[column];
      words += is_answer(line, column) || is_missing(cell) || parse_number(cell) ? 0 : 1;
    }
    return words;
  };
  if (std::ranges::count(probe.answers, true) == 0) return;
  const size_t usual_words = words_in(last);
  bool in_rows = false;
  for (ProbedLine& line : probe.lines) {
    in_rows = in_rows || (line.filled == last.filled && words_in(line) <= usual_words);
    for (size_t column = 0; in_rows && column < line.filled; ++column) {
      if (is_answer(line, column))
        line.cells[column] = parse_answer(line.cells[column]) == 1 ? "1" : "0";
    }
  }
}

}  // namespace

size_t usual_value(const TextProbe& probe, size_t (*measure)(const ProbedLine&)) {
  std::map<size_t, size_t> counts;
  size_t usual = 0;
  size_t most = 0;
  for (const ProbedLine& line : probe.later_half()) {
    // A long preamble can reach into the later half of a short file.
    const bool has_digit = line.text.find_first_of("0123456789") != std::string_view::npos;
    const size_t value = measure(line);
    const size_t count = counts[value] += has_digit ? most_probed_lines : 1;
    if (count > most) {
      most = count;
      usual = value;
    }
  }
  return usual;
}

TextProbe probe_text(std::string_view text) {
  TextProbe probe;
  LineCursor before{text};
  std::string_view comment;
  size_t bytes = 0;
  for (LineCursor cursor = before; cursor.advance(); before = cursor) {
    if (cursor.comment) {
      comment = cursor.line;
    } else if (cursor.line.find_first_not_of(",;|\t \"") != std::string_view::npos) {
      probe.lines.push_back({before, cursor.number, cursor.line, std::exchange(comment, {})});
      bytes += cursor.line.size();
    }
    const size_t enough = bytes < most_probed_bytes ? most_probed_lines : fewest_probed_lines;
    if (probe.lines.size() >= enough) break;
  }
  probe.separator = static_cast<char>(usual_value(probe, separator_of));
  const auto has_only_spaces = [](const ProbedLine& line) {
    return line.text.find('\t') == std::string_view::npos &&
           line.text.find(' ') != std::string_view::npos;
  };
  // A file that was edited by hand can have tabs on some lines and spaces on others.
  if (probe.separator == '\t' && std::ranges::any_of(probe.later_half(), has_only_spaces)) {
    probe.separator = ' ';
  }
  for (ProbedLine& line : probe.lines) {
    split_cells(line.text, probe.separator, line.cells);
    line.filled = filled_cells(line.cells);
  }
  if (!probe.lines.empty()) translate_answers(probe);
  return probe;
}

}  // namespace abstrata

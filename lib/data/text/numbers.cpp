#include "data/text/numbers.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "data/array/columns.h"
#include "data/text/table.h"
#include "system/memory.h"

namespace abstrata {
namespace {

/// Collects rows of numbers, at a byte each for as long as they all fit in one.
class RowCollector {
 public:
  /// `most_values` is an upper bound, so that the values are never moved as they grow.
  RowCollector(const std::string& file, size_t most_values) : most_values_(most_values) {
    array_.origin = file;
    array_.format = Format::text;
    narrow_.reserve(most_values);
  }

  void add(double value) {
    if (wide_.empty() && std::abs(value) <= 127 && static_cast<int8_t>(value) == value) {
      narrow_.push_back(static_cast<int8_t>(value));
      return;
    }
    if (wide_.empty()) widen();
    wide_.push_back(value);
  }

  /// Adds `count` digits up to `highest`, every `Stride`-th letter of `text` with `separator`
  /// between them, if that is all that `text` is. Most tables of bits are read by this alone.
  template <size_t Stride>
  bool add_digits(std::string_view text, size_t count, char separator, uint8_t highest) {
    if (!wide_.empty() || text.size() != Stride * (count - 1) + 1) return false;
    const size_t start = narrow_.size();
    narrow_.resize(start + count);
    int8_t* const digits = &narrow_[start];
    auto largest = static_cast<uint8_t>(text.back() - '0');
    uint8_t strays = 0;
    digits[count - 1] = static_cast<int8_t>(largest);
#pragma omp simd reduction(max : largest) reduction(| : strays)
    for (size_t i = 0; i < count - 1; ++i) {
      const auto digit = static_cast<uint8_t>(text[Stride * i] - '0');
      digits[i] = static_cast<int8_t>(digit);
      largest = digit > largest ? digit : largest;
      if constexpr (Stride > 1) strays |= text[Stride * i + 1] ^ separator;
    }
    if (largest <= highest && strays == 0) return true;
    narrow_.resize(start);
    return false;
  }

  void end_row(size_t line) { array_.lines.push_back(line); }

  RawArray finish(size_t columns) && {
    array_.extents = {array_.lines.size(), columns};
    array_.values = wide_.empty() ? Numbers(std::move(narrow_)) : Numbers(std::move(wide_));
    return std::move(array_);
  }

 private:
  void widen() {
    require_memory(16.0 * static_cast<double>(most_values_), "reading " + array_.origin,
                   "Use a part of it, or save it as .npy in float32.");
    wide_.reserve(most_values_);
    wide_.assign(narrow_.begin(), narrow_.end());
    narrow_ = std::vector<int8_t>();
  }

  size_t most_values_;
  RawArray array_;
  std::vector<int8_t> narrow_;
  std::vector<double> wide_;
};

size_t most_values_in(const TextTable& table, size_t columns) {
  LineCursor cursor = table.shape().body;
  size_t rows = 0;
  while (cursor.advance()) ++rows;
  return std::min(rows * columns, table.shape().body.rest.size());
}

/// The columns of a table by their part in the matrix.
struct ColumnRoles {
  std::vector<size_t> values;
  std::vector<size_t> blank;
  bool row_names = false;  ///< The first column names or counts the rows.
};

/// Numbers in `options` count all the file's columns, as messages do. Only `keep` makes values of
/// row names.
ColumnRoles column_roles(const TextTable& table, const ReadingOptions& options) {
  const std::vector<ColumnKind>& kinds = table.shape().kinds;
  const auto names_rows = [&](size_t column) {
    return kinds.size() > 1 && kinds[column] != ColumnKind::numbers &&
           kinds[column] != ColumnKind::blank &&
           (column == 0 || kinds[column] == ColumnKind::index);
  };
  ColumnRoles roles;
  for (size_t column = 0; column < kinds.size(); ++column) {
    if (kinds[column] == ColumnKind::blank) roles.blank.push_back(column);
  }
  roles.values = choose_columns(kinds.size(), table.shape().names, options, table.file());
  std::erase_if(roles.values, [&](size_t column) {
    return kinds[column] == ColumnKind::blank || (options.keep.empty() && names_rows(column));
  });
  if (roles.values.empty())
    refuse("no column of {} with values is left. Choose others.", table.file());
  roles.row_names = names_rows(0) && roles.values[0] != 0;
  return roles;
}

/// Refuses what would otherwise be lost, or be taken for a sample, without a word.
void check_other_columns(const TextTable& table, const ColumnRoles& roles, const TextRow& row) {
  for (const size_t column : roles.blank) {
    if (row.cells[column].empty()) continue;
    refuse("{} holds '{}', but that column is empty in the first rows. Fill it in or remove it.",
           table.place(row.line, column), excerpt(row.cells[column]));
  }
  constexpr std::array summaries{"total", "totals", "grand total", "sum", "mean", "average"};
  if (roles.row_names && std::ranges::any_of(summaries, [&](std::string_view word) {
        return spells(row.cells[0], word);
      })) {
    refuse("{}, line {} is labelled '{}', so it is not a sample. Remove it, or start it with #.",
           table.file(), row.line, row.cells[0]);
  }
}

RawArray read_bit_strings(TextTable& table, const ColumnRoles& roles) {
  RowCollector rows(table.file(), table.shape().body.rest.size());
  size_t width = 0;
  table.for_each_row(
      [&](const TextRow& row) {
        check_other_columns(table, roles, row);
        const std::string_view bits = row.cells[roles.values[0]];
        if (const size_t stray = bits.find_first_not_of("01"); stray != bits.npos) {
          refuse(
              "{}, line {}, character {} is '{}', and the other rows are of 0 and 1. Correct it.",
              table.file(), row.line, stray + 1, excerpt(bits.substr(stray, 1)));
        }
        if (width == 0) width = bits.size();
        if (bits.empty() || !rows.add_digits<1>(bits, width, 0, 1)) {
          refuse(
              "{}, line {} has {} bits, and the first row has {}. Give every row the same number.",
              table.file(), row.line, bits.size(), width);
        }
        rows.end_row(row.line);
      },
      [&](const LineCursor& cursor) {
        if (width == 0 || table.columns() > 1 || !rows.add_digits<1>(cursor.line, width, 0, 1))
          return false;
        rows.end_row(cursor.number);
        return true;
      });
  return std::move(rows).finish(width);
}

/// The other cells of a line whose first is plainly one name, and with its digit no summary's.
/// Else nothing, which leaves the line to be split with care.
std::string_view after_row_name(std::string_view line, char separator) {
  const std::string_view name = line.substr(0, line.find(separator));
  const bool plain = name.size() < line.size() && name.find('\t') == name.npos &&
                     name.find_first_of("0123456789") != name.npos;
  return plain ? line.substr(name.size() + 1) : "";
}

RawArray read_cells(TextTable& table, const ColumnRoles& roles) {
  const std::vector<size_t>& columns = roles.values;
  for (const size_t column : columns) {
    if (table.shape().kinds[column] != ColumnKind::text) continue;
    refuse("{} holds text, not numbers. Leave the column out with `drop` (--drop).",
           table.place(table.shape().body.number + 1, column));
  }
  RowCollector rows(table.file(), most_values_in(table, columns.size()));
  const size_t unread = roles.row_names ? 1 : 0;
  std::vector<double> numbers(table.columns() - unread);
  table.for_each_row(
      [&](const TextRow& row) {
        check_other_columns(table, roles, row);
        for (const size_t column : columns) rows.add(table.number(row, column));
        rows.end_row(row.line);
      },
      [&](const LineCursor& cursor) {
        const char separator = table.shape().separator;
        const std::string_view text =
            roles.row_names ? after_row_name(cursor.line, separator) : cursor.line;
        const bool are_digits = columns.size() == numbers.size() &&
                                rows.add_digits<2>(text, columns.size(), separator, 9);
        if (!are_digits) {
          if (!roles.blank.empty() || !table.read_plain_numbers(text, numbers)) return false;
          for (const size_t column : columns) rows.add(numbers[column - unread]);
        }
        rows.end_row(cursor.number);
        return true;
      });
  return std::move(rows).finish(columns.size());
}

RawArray read_chosen_cells(TextTable& table, const ReadingOptions& options) {
  const ColumnRoles roles = column_roles(table, options);
  RawArray array = read_cells(table, roles);
  if (!table.shape().names.empty() || options.chooses_columns()) {
    array.column_names = table.shape().names_of(roles.values);
  }
  return array;
}

std::vector<std::string> read_row_names(TextTable& table) {
  std::vector<std::string> names;
  table.for_each_row([&](const TextRow& row) { names.push_back(cell_text(row.cells[0])); });
  return names;
}

/// What `keep` and `drop` say of the file's columns, and of the units.
struct SharedChoice {
  ReadingOptions columns;
  ReadingOptions units;
};

/// Where the rows are the units, a word means a row if one has that name. A number means the file's
/// column, unless the table is a bare matrix.
SharedChoice share_choice(const ReadingOptions& options, const TextShape& shape,
                          std::span<const std::string> row_names) {
  const bool bare = row_names.empty() && std::ranges::all_of(shape.names, [](const auto& name) {
                      return parse_number(name).has_value();
                    });
  SharedChoice choice;
  const auto meant_by = [&](const std::string& word) -> ReadingOptions& {
    const bool names_row = std::ranges::count(row_names, word) > 0 ||
                           std::ranges::count(row_names, word.substr(0, word.find(':'))) > 0;
    return bare || names_row ? choice.units : choice.columns;
  };
  for (const std::string& word : options.keep) meant_by(word).keep.push_back(word);
  for (const std::string& word : options.drop) meant_by(word).drop.push_back(word);
  return choice;
}

void remark_on_unread_columns(const TextTable& table, const ColumnRoles& roles, bool turned,
                              RawArray& array) {
  if (roles.row_names) array.remarks.emplace_back("the first column taken as row names");
  std::vector<size_t> unread;
  for (size_t column = roles.row_names ? 1 : 0; column < table.columns(); ++column) {
    const ColumnKind kind = table.shape().kinds[column];
    if (std::ranges::binary_search(roles.values, column) || kind == ColumnKind::blank) continue;
    if (turned || kind == ColumnKind::index) unread.push_back(column);
  }
  if (unread.empty()) return;
  array.remarks.push_back(fmt::format("the file's {} left out{}",
                                      quoted_columns(table.shape().names_of(unread)),
                                      turned ? "" : " as an index"));
}

/// The rows of the table that are in memory.
RawArray read_held_rows(TextTable& table, const ReadingOptions& options) {
  const TextShape& shape = table.shape();
  const ColumnRoles unchosen = column_roles(table, {});
  const bool bit_strings = shape.bit_strings && unchosen.values.size() == 1;
  const bool turned = options.samples == SampleAxis::columns;
  std::vector<std::string> row_names;
  if (turned && unchosen.row_names) row_names = read_row_names(table);
  SharedChoice choice{.columns = options};
  if (turned) choice = share_choice(options, shape, row_names);
  if (bit_strings) choice = {.units = options};
  RawArray array =
      bit_strings ? read_bit_strings(table, unchosen) : read_chosen_cells(table, choice.columns);
  array.remarks = shape.remarks;
  remark_on_unread_columns(table, column_roles(table, choice.columns), turned, array);
  if (turned) {
    reverse_axes(array);
    array.transposed = true;
    array.column_names = std::move(row_names);
  }
  if (array.rows() == 0) return array;
  keep_columns(array,
               choose_columns(array.columns(), array.column_names, choice.units, array.origin));
  return array;
}

}  // namespace

RawArray read_text_array(ByteSource source, const std::string& column) {
  TextTable table(std::move(source));
  return read_chosen_cells(table,
                           column.empty() ? ReadingOptions{} : ReadingOptions{.keep = {column}});
}

RawArray read_text_matrix(ByteSource source, const ReadingOptions& options,
                          const RowBlocks& blocks) {
  TextTable table(std::move(source), options.header, blocks.take ? blocks.size : 0);
  if (table.has_ended()) return read_held_rows(table, options);
  RawArray whole{table.file(), Format::text, {0, 0}};
  do {
    RawArray block = read_held_rows(table, options);
    whole.remarks = block.remarks;
    if (block.rows() == 0) continue;
    whole.extents = {whole.rows() + block.rows(), block.columns()};
    whole.column_names = block.column_names;
    blocks.take(std::move(block));
  } while (table.take_next_block());
  return whole;
}

}  // namespace abstrata

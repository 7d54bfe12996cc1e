#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace abstrata {

/// UTF-8 without a byte-order mark, and with no line that ends in a bare CR. Refuses binary files.
std::string normalise_text(std::string bytes, const std::string& file);

/// Walks through the lines that are not blank.
struct LineCursor {
  std::string_view rest;
  size_t number = 0;      ///< Of `line`, from 1.
  std::string_view line;  ///< Without its ending, and without a comment that follows its values.
  bool comment = false;   ///< `line` is what follows the comment sign that starts it.

  bool advance();
};

/// Splits at `separator`, where ' ' stands for any run of spaces and tabs. Cells come without the
/// spaces and the quotes around them.
void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells);

/// The number of cells up to the last that is not empty.
size_t filled_cells(const std::vector<std::string_view>& cells);

/// A finite number with a decimal point or comma, or True or False in any case.
std::optional<double> parse_number(std::string_view cell);

/// 1 for y, yes or T, and 0 for n, no or F, in any case. Elsewhere these are names.
std::optional<double> parse_answer(std::string_view cell);

/// Whether a cell is empty or a mark for a missing value, such as NA, NaN or #DIV/0!.
bool is_missing(std::string_view cell);

bool is_bit_string(std::string_view cell);

/// Whether `cell` is `word`, which is in lower case, in any case.
bool spells(std::string_view cell, std::string_view word);

/// Only the letters of ASCII change.
std::string lower_case(std::string_view text);

/// A cell as a name: UTF-8, with doubled quotes made single.
std::string cell_text(std::string_view cell);

/// The start of a cell, fit to be shown in a message.
std::string excerpt(std::string_view cell);

}  // namespace abstrata

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/text/cells.h"

namespace abstrata {

enum class ColumnKind {
  numbers,
  text,
  blank,    ///< No name and no values.
  counter,  ///< Counts the rows, from 0 or 1.
  index,    ///< Row names, as pandas and R write them, with no name in the header.
};

/// How a text table is laid out.
struct TextShape {
  char separator = ' ';
  std::vector<ColumnKind> kinds;   ///< One for each column.
  std::vector<std::string> names;  ///< One for each column, or none.
  std::vector<bool> answers;       ///< For each column, whether it holds yes and no.
  bool bit_strings = false;        ///< The last column has rows of 0/1 characters.
  LineCursor body;                 ///< Just before the first row of values.
  std::vector<std::string> remarks;

  /// A column's name, or its number where it has none.
  std::string name_of(size_t column) const;
  std::vector<std::string> names_of(std::span<const size_t> columns) const;
};

/// Tells the separator, titles, header and columns from the first lines. `header` says whether
/// there are column names; without it, a first row that could be either is refused.
TextShape find_shape(std::string_view text, const std::string& file, std::optional<bool> header);

}  // namespace abstrata

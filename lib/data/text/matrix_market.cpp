#include "data/text/matrix_market.h"

#include <cmath>

#include "core/error.h"
#include "data/array/sparse.h"
#include "data/text/cells.h"

namespace abstrata {
namespace {

/// The lines of numbers, one after another.
struct MarketLines {
  const std::string& file;
  LineCursor cursor;
  std::vector<std::string_view> cells;

  /// Goes to the next, if there is one. It must have `count` cells.
  bool advance(size_t count) {
    while (cursor.advance()) {
      if (cursor.comment) continue;
      split_cells(cursor.line, ' ', cells);
      require(cells.size() == count);
      return true;
    }
    return false;
  }

  double number(size_t cell) const {
    const std::optional<double> value = parse_number(cells[cell]);
    require(value.has_value() && cells[cell].find(',') == std::string_view::npos);
    return *value;
  }

  size_t whole(size_t cell, double least) const {
    const double value = number(cell);
    require(value >= least && value < 0x1p53 && value == std::trunc(value));
    return static_cast<size_t>(value);
  }

  void require(bool fits) const {
    if (fits) return;
    refuse("{}, line {}: '{}' does not fit its Matrix Market header. Save it again.", file,
           cursor.number, excerpt(cursor.line));
  }
};

}  // namespace

RawArray read_matrix_market(ByteSource& source) {
  const std::string text = normalise_text(source.rest(), source.name());
  MarketLines lines{source.name(), {text}};
  lines.cursor.advance();
  std::vector<std::string_view> banner;
  split_cells(lines.cursor.line, ' ', banner);
  if (banner.size() != 5 || spells(banner[3], "complex") || !spells(banner[4], "general")) {
    refuse("{} is not a general Matrix Market matrix of real numbers. Save it as one.",
           source.name());
  }
  const bool dense = spells(banner[2], "array");
  const bool only_ones = spells(banner[3], "pattern");
  if (!lines.advance(dense ? 2 : 3)) refuse("{} is cut off. Copy it again.", source.name());
  RawArray matrix{source.name(), Format::text, {lines.whole(0, 1), lines.whole(1, 1)}};
  const size_t count = dense ? checked_count(matrix) : lines.whole(2, 0);
  const size_t positions = dense ? 0 : 2;
  std::vector<SparseEntry> entries;
  while (lines.advance(positions + (only_ones ? 0 : 1))) {
    entries.push_back({dense ? entries.size() % matrix.rows() : lines.whole(0, 1) - 1,
                       dense ? entries.size() / matrix.rows() : lines.whole(1, 1) - 1,
                       only_ones ? 1 : lines.number(positions)});
  }
  if (entries.size() != count) {
    refuse("{} has {} entries, and its header gives {}. Copy or save it again.", source.name(),
           entries.size(), count);
  }
  fill_sparse(matrix, entries);
  return matrix;
}

}  // namespace abstrata

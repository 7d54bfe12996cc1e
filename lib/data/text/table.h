#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/formats/byte_source.h"
#include "data/text/shape.h"

namespace abstrata {

struct TextRow {
  size_t line = 0;  ///< From 1.
  /// One for each column of the table, without spaces or quotes around it. They point into the
  /// table.
  std::vector<std::string_view> cells;
};

/// A table of text as people save it: any separator, titles, a header, comments, any line ending.
/// Whatever is wrong with it is refused with the file, the line and the remedy.
class TextTable {
 public:
  explicit TextTable(const std::filesystem::path& path, std::optional<bool> header = {})
      : TextTable(ByteSource::open(path), header) {}
  /// With `block_bytes`, it holds only about that much of the text at a time.
  explicit TextTable(ByteSource source, std::optional<bool> header = {}, size_t block_bytes = 0);
  TextTable(const TextTable&) = delete;
  TextTable& operator=(const TextTable&) = delete;

  const std::string& file() const { return file_; }
  size_t columns() const { return shape_.kinds.size(); }
  /// Holds the columns' names and kinds, and remarks for the user on what was skipped.
  const TextShape& shape() const { return shape_; }

  bool has_ended() const { return ended_; }
  /// Goes on to the next block of the text, if there is one.
  bool take_next_block();

  /// Visits the rows of values that it holds, in order, and refuses a ragged one. A line for which
  /// `take_whole` returns true is not split or visited: that is for a caller with a faster way.
  void for_each_row(const std::function<void(const TextRow&)>& visit,
                    const std::function<bool(const LineCursor&)>& take_whole = {});

  /// The finite number in a cell; True and False, or yes and no, are 1 and 0.
  double number(const TextRow& row, size_t column);

  /// Fills `numbers`, if `text` is just that many with separators between them. It is a quick way
  /// through most lines, and leaves all others to `number`.
  bool read_plain_numbers(std::string_view text, std::span<double> numbers) const;

  /// "votes.csv, line 12, column 'age'".
  std::string place(size_t line, size_t column) const;

 private:
  std::string read_block();
  void fit_to_columns(TextRow& row) const;
  void note_decimal_mark(std::string_view cell, size_t line);
  void check_decimal_marks() const;

  std::string file_;
  ByteSource source_;
  size_t block_bytes_;
  bool ended_ = false;
  std::string started_line_;  // Read with the last block, and part of the next.
  size_t earlier_lines_ = 0;
  size_t earlier_empty_rows_ = 0;
  size_t empty_rows_ = 0;
  std::string text_;
  TextShape shape_;

  struct MarkedCell {
    std::string text;
    size_t line = 0;
  };
  MarkedCell first_point_;
  MarkedCell first_comma_;
  bool commas_are_decimal_ = false;
};

}  // namespace abstrata

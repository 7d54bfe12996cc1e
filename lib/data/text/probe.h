#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "data/text/cells.h"

namespace abstrata {

struct ProbedLine {
  LineCursor before;  ///< Advancing it comes to this line.
  size_t number = 0;
  std::string_view text;
  std::string_view comment_above;
  std::vector<std::string_view> cells;
  size_t filled = 0;
};

/// The first lines of a text that hold anything but comments and separators, split into cells.
struct TextProbe {
  char separator = ' ';
  std::vector<ProbedLine> lines;
  std::vector<bool> answers;  ///< The columns of yes and no, whose cells are 1 and 0 here.

  /// Titles and headers are at the top, so these lines show what a row of values is like.
  std::span<const ProbedLine> later_half() const {
    return std::span(lines).subspan(lines.size() / 2);
  }
};

TextProbe probe_text(std::string_view text);

/// The most frequent value of `measure` among the later half; the first to get there wins a tie.
size_t usual_value(const TextProbe& probe, size_t (*measure)(const ProbedLine&));

}  // namespace abstrata

#pragma once

#include <ostream>
#include <string>
#include <vector>

/// What the terminal and the page both show, with nothing about how. All text is plain.
namespace abstrata {

struct Table {
  std::vector<std::vector<std::string>> rows;  ///< All of one length.
  size_t labels = 1;                           ///< How many columns say what a row is about.
  bool has_heading = true;                     ///< Whether the first row names the columns.
};

/// Paragraphs and a table that belong together. Any of the three may be empty.
struct Passage {
  std::vector<std::string> above;
  Table table;
  std::vector<std::string> below;
};

constexpr size_t page_width = 100;

/// Indents the passage, and aligns the columns of its table. Those that do not fit the page go on
/// below, after the labels again.
void print_passage(const Passage& passage, std::ostream& out);

/// Whether all its columns can stand side by side.
bool fits_page(const Table& table);

/// Wraps `text` to the page. Lines after the first are indented by `hanging` more.
void print_paragraph(const std::string& text, size_t indent, size_t hanging, std::ostream& out);

}  // namespace abstrata

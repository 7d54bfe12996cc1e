#pragma once

#include <string>
#include <string_view>

/// Users' text, made safe for each place that it goes.
namespace abstrata {

/// Valid UTF-8 with no control character, cut with an ellipsis to at most `most` characters.
std::string displayable(std::string_view text, size_t most);

/// The number of characters that `displayable` shows if it cuts nothing.
size_t displayed_length(std::string_view text);

/// For HTML content and quoted attributes.
std::string html_text(std::string_view text);

/// A field of text, quoted where needed. One that a spreadsheet would run as a formula gets an
/// apostrophe in front.
std::string csv_text(const std::string& text);

/// The shortest digits that read back as the same number; nothing for NaN.
std::string csv_number(double value);

/// A gnuplot string that holds exactly these bytes, and in which nothing is substituted or run.
std::string gnuplot_string(std::string_view text);

/// One part of a path or of an address. Letters, digits, '-', '_', inner dots and all that is not
/// ASCII stay; other bytes become %XX, so different names stay different.
std::string file_name_part(std::string_view text);

}  // namespace abstrata

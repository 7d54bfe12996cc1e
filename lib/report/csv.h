#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "report/measurements.h"

namespace abstrata {

/// Every scalar of the pooled files, one a row.
void print_csv(const std::vector<std::filesystem::path>& files, std::ostream& out);
void print_csv(const Measurements& measurements, std::ostream& out);

/// A field of text, quoted where needed. One that a spreadsheet would run as a formula gets an
/// apostrophe in front.
std::string csv_text(const std::string& text);

/// The shortest digits that read back as the same number; nothing for NaN.
std::string csv_number(double value);

}  // namespace abstrata

#include "report/csv.h"

#include <fmt/format.h>

#include <charconv>

#include "report/pool.h"

namespace abstrata {
namespace {

bool looks_like_formula(const std::string& text) {
  if (text.empty() || std::string_view("=+-@\t\r").find(text.front()) == std::string_view::npos) {
    return false;
  }
  double number = NAN;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr != end || !std::isfinite(number);
}

}  // namespace

std::string csv_text(const std::string& text) {
  std::string field = looks_like_formula(text) ? "'" + text : text;
  // Spreadsheets in some languages split at a semicolon.
  if (field.find_first_of(",;\"\t\r\n") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char character : field) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::string csv_number(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

void print_csv(const Measurements& measurements, std::ostream& out) {
  out << "data,variant,seed,layer,width,item,quantity,value,error,flag\n";
  for (const auto& [place, scalars] : measurements.scalars) {
    const std::string where =
        fmt::format("{},{},{},{},{}", csv_text(place.data), csv_text(place.variant), place.seed,
                    place.layer, place.width);
    for (const Scalar& scalar : scalars) {
      out << fmt::format("{},{},{},{},{},{}\n", where, csv_text(scalar.item),
                         csv_text(scalar.quantity), csv_number(scalar.value),
                         csv_number(scalar.error), flag_name(scalar.flag));
    }
  }
}

void print_csv(const std::vector<std::filesystem::path>& files, std::ostream& out) {
  print_csv(Pool(files).read_measurements(), out);
}

}  // namespace abstrata

#include "data/array/clocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "data/array/columns.h"

namespace abstrata {
namespace {

/// "Time (s)" and "frame_idx" are, but "t1" and "bin 3" name one of many units.
bool is_named_like_a_clock(const std::string& name) {
  static constexpr auto clock_words = std::to_array<std::string_view>(
      {"t", "time", "times", "timestamp", "timestamps", "sec", "seconds", "ms", "frame", "frames",
       "bin", "sample", "step", "row", "index", "idx", "id", "trial"});
  if (name == "level_0" || name.starts_with("Unnamed: ")) return true;
  return name.find_first_of("0123456789") == name.npos && has_word(name, clock_words);
}

bool orders_rows(std::vector<double> values) {
  size_t rises = 0;
  size_t falls = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    rises += values[i] > values[i - 1] ? 1 : 0;
    falls += values[i] < values[i - 1] ? 1 : 0;
  }
  if (rises > 1 && rises >= 4 * falls) return true;
  if (!std::ranges::all_of(values, [](double x) { return x == std::trunc(x); })) return false;
  std::ranges::sort(values);
  return values.size() > 3 && std::ranges::adjacent_find(values) == values.end();
}

/// Allows for rounding, jitter and a few gaps. A sorted sample has steps of every size.
bool rises_steadily(size_t rows, const auto& value_at) {
  constexpr size_t fewest_rows = 10;
  std::vector<double> steps;
  for (size_t row = 1; row < rows; ++row) {
    if (!(steps.emplace_back(value_at(row) - value_at(row - 1)) > 0)) return false;
  }
  if (rows < fewest_rows) return false;
  const auto middle = steps.begin() + static_cast<ptrdiff_t>(steps.size() / 2);
  std::ranges::nth_element(steps, middle);
  const size_t usual = std::ranges::count_if(
      steps, [median = *middle](double step) { return std::abs(step - median) < median / 3; });
  return 10 * usual >= 9 * steps.size();
}

bool is_clock(const RawArray& matrix, size_t column) {
  const auto value_at = [&](size_t row) {
    double value = 0;
    matrix.copy_row(row, {&column, 1}, {&value, 1});
    return value;
  };
  if (matrix.column_names.empty() || !is_named_like_a_clock(matrix.column_names[column])) {
    return rises_steadily(matrix.rows(), value_at);
  }
  std::vector<double> values(matrix.rows());
  for (size_t row = 0; row < values.size(); ++row) values[row] = value_at(row);
  return orders_rows(std::move(values));
}

}  // namespace

bool may_have_clocks(const RawArray& rows) {
  for (size_t column = 0; column < rows.columns(); ++column) {
    if (is_clock(rows, column)) return true;
  }
  return std::ranges::any_of(rows.column_names, is_named_like_a_clock);
}

void leave_out_clocks(RawArray& matrix) {
  if (matrix.extents.size() != 2 || matrix.format == Format::idx || !matrix.has_values()) return;
  std::vector<size_t> units;
  std::vector<size_t> clocks;
  for (size_t column = 0; column < matrix.columns(); ++column) {
    (is_clock(matrix, column) ? clocks : units).push_back(column);
  }
  if (clocks.empty() || units.empty()) return;
  matrix.remarks.push_back(fmt::format("{} left out as a time or an index, unless `keep` names it",
                                       quoted_columns(matrix.names_of(clocks))));
  keep_columns(matrix, units);
}

}  // namespace abstrata

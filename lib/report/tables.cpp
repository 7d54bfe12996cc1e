#include "report/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "quantities/data.h"
#include "text/wording.h"

namespace abstrata {
namespace {

constexpr int table_digits = 4;
constexpr int list_digits = 7;
/// A longer table by layer and item is left to the CSV.
constexpr size_t most_itemised_rows = 40;

struct FlagNote {
  Flag flag;
  char mark;
  const char* meaning;
};

constexpr std::array flag_notes{
    FlagNote{Flag::undersampled, '*',
             "too few rows to count states without bias; the analysis \"models\" counts none"},
    FlagNote{Flag::unconverged, '!', "the computation did not pass its own check"},
    FlagNote{Flag::unidentified, '?', "the data do not determine this value"}};

using Averages = std::vector<const Average*>;

bool lacks_seeds(const Series& series, const Average& average) {
  return average.layer > 0 && average.estimate.count > 0 &&
         average.estimate.count < series.seeds.size();
}

Table list_values(const Averages& averages) {
  Table list{.has_heading = false};
  for (const Average* average : averages) {
    std::string unit;
    if (average->declared().per_unit()) {
      unit = fmt::format("bits ({} a unit)", format_estimate(average->shown(), table_digits));
    }
    list.rows.push_back(
        {average->quantity, format_cell(*average, average->estimate, list_digits), unit});
  }
  return list;
}

/// A row for each layer and item, and a column for each quantity.
Table tabulate(const Series& series, const Averages& averages) {
  const auto labels = [&](std::string layer, std::string width, std::string item) {
    std::vector<std::string> cells;
    if (series.has_layers()) cells = {std::move(layer), std::move(width)};
    if (!averages.front()->item.empty()) cells.push_back(std::move(item));
    return cells;
  };
  Table table{{labels("layer", "n", "item")}};
  table.labels = table.rows[0].size();
  std::map<std::vector<std::string>, size_t> rows;
  for (const Average* average : averages) {
    const auto label =
        labels(std::to_string(average->layer), std::to_string(average->width), average->item);
    const auto [row, is_new] = rows.try_emplace(label, table.rows.size());
    if (is_new) table.rows.push_back(label);
    const size_t column = position_or_append(
        table.rows[0], average->quantity + (average->declared().per_unit() ? "/n" : ""));
    std::vector<std::string>& cells = table.rows[row->second];
    cells.resize(std::max(cells.size(), column + 1));
    cells[column] = format_cell(*average, average->shown(), table_digits);
    if (lacks_seeds(series, *average))
      cells[column] += fmt::format(" ({})", average->estimate.count);
  }
  for (auto& cells : table.rows) cells.resize(table.rows[0].size());
  return table;
}

Passage family_passage(const Series& series, const Averages& averages) {
  const bool itemised = !averages.front()->item.empty();
  if (!series.has_layers() && !itemised) return {.table = list_values(averages)};
  Table table = tabulate(series, averages);
  if (!itemised || !series.has_layers() || table.rows.size() <= most_itemised_rows) {
    return {.table = std::move(table)};
  }
  const std::string quantities = join(std::span(table.rows[0]).subspan(table.labels));
  return {.above = {fmt::format("By layer and item, in --csv: {}.", quantities)}};
}

}  // namespace

std::string title_of(const Series& series) {
  std::string title = series.name();
  if (const Average* rows = series.find(data::rows)) {
    title += ", " + counted(static_cast<size_t>(rows->estimate.value), "row");
    if (!series.has_layers()) title += " of " + counted(static_cast<size_t>(rows->width), "column");
  }
  if (series.seeds.empty()) return title;
  return title + ", " +
         (series.blocks ? counted(series.seeds.size(), "block") + " of rows"
                        : numbered("seed", series.seeds));
}

std::string flag_marks(const std::set<Flag>& flags) {
  std::string marks;
  for (const FlagNote& note : flag_notes) {
    if (flags.contains(note.flag)) marks += note.mark;
  }
  return marks;
}

std::vector<std::string> flag_legend(const std::set<Flag>& flags) {
  std::vector<std::string> lines;
  for (const auto& [flag, mark, meaning] : flag_notes) {
    if (flags.contains(flag))
      lines.push_back(fmt::format("{} {}: {}.", mark, flag_name(flag), meaning));
  }
  return lines;
}

std::string format_cell(const Average& average, const Estimate& estimate, int digits) {
  return format_estimate(estimate, digits) + flag_marks(average.flags);
}

std::vector<Passage> general_tables(const Series& series, const std::set<std::string>& left_out) {
  // What has no items comes first, and of that what has no family.
  std::map<std::pair<bool, std::string>, Averages> families;
  for (const Average& average : series.averages) {
    if (left_out.contains(average.quantity)) continue;
    const bool has_family = average.quantity.find('.') != std::string::npos;
    families[{!average.item.empty(), has_family ? average.declared().kind : ""}].push_back(
        &average);
  }
  std::vector<Passage> passages;
  passages.reserve(families.size());
  for (const auto& [family, averages] : families)
    passages.push_back(family_passage(series, averages));
  return passages;
}

std::vector<std::string> table_legend(std::span<const Series> all) {
  std::set<Flag> flags;
  bool seeds_are_lacking = false;
  for (const Series& series : all) {
    for (const Average& average : series.averages) {
      flags.insert(average.flags.begin(), average.flags.end());
      seeds_are_lacking = seeds_are_lacking || lacks_seeds(series, average);
    }
  }
  std::vector<std::string> lines;
  if (std::ranges::any_of(all, &Series::has_layers)) {
    lines.emplace_back("/n: in bits a unit. Layer 0 is the data.");
  }
  if (std::ranges::any_of(all,
                          [](const Series& one) { return one.seeds.size() > 1 && !one.blocks; })) {
    lines.emplace_back("±: the standard error over seeds. A value is marked if any seed's is.");
  }
  if (std::ranges::any_of(all,
                          [](const Series& one) { return !one.seeds.empty() && one.blocks; })) {
    lines.emplace_back(
        "Blocks of rows stand in for seeds: a value is that of all rows, ± the standard "
        "error over blocks (their standard deviation, where each has its own subset of the units). "
        "Verdicts rest on the blocks.");
  }
  if (seeds_are_lacking) lines.emplace_back("(2): only 2 seeds have this value.");
  for (std::string& line : flag_legend(flags)) lines.push_back(std::move(line));
  return lines;
}

}  // namespace abstrata

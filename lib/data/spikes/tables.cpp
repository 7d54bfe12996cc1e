// Spikes and intervals in text tables.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/error.h"
#include "core/text.h"
#include "data/array/columns.h"
#include "data/spikes/formats.h"
#include "data/text/table.h"

namespace abstrata {
namespace {

using HeaderWords = std::vector<std::string_view>;

/// The columns that hold anything but an index.
std::vector<size_t> filled_columns(const TextTable& table) {
  std::vector<size_t> columns;
  for (size_t column = 0; column < table.columns(); ++column) {
    const ColumnKind kind = table.shape().kinds[column];
    const bool is_index = kind == ColumnKind::index && table.columns() > 2;
    if (kind != ColumnKind::blank && !is_index) columns.push_back(column);
  }
  return columns;
}

/// Those whose names contain one of `words`. Of several, "cell" or "cell_id" beats "cell_type".
std::vector<size_t> columns_named_like(const TextTable& table, const HeaderWords& words) {
  std::vector<size_t> found;
  std::vector<size_t> plainly;
  for (size_t column = 0; column < table.shape().names.size(); ++column) {
    std::string name = lower_case(table.shape().names[column]);
    std::erase_if(name, [](char sign) { return sign == ' ' || sign == '_' || sign == '.'; });
    const auto word =
        std::ranges::find_if(words, [&](auto w) { return name.find(w) != name.npos; });
    if (word == words.end() || table.shape().kinds[column] == ColumnKind::blank) continue;
    found.push_back(column);
    name.erase(name.find(*word), word->size());
    if (name.empty() || name == "id" || name == "ids") plainly.push_back(column);
  }
  return plainly.size() == 1 ? plainly : found;
}

/// Two columns by their names, or else by their order if there are no others.
std::optional<std::array<size_t, 2>> pair_of_columns(const TextTable& table,
                                                     const std::vector<size_t>& firsts,
                                                     const std::vector<size_t>& seconds) {
  if (firsts.size() == 1 && seconds.size() == 1 && firsts != seconds)
    return {{firsts[0], seconds[0]}};
  const std::vector<size_t> columns = filled_columns(table);
  if (columns.size() != 2) return {};
  const bool swapped = firsts != seconds &&
                       (firsts == std::vector{columns[1]} || seconds == std::vector{columns[0]});
  return {{columns[swapped ? 1 : 0], columns[swapped ? 0 : 1]}};
}

bool is_named_like_trials(const TextTable& table, size_t column) {
  static constexpr auto words =
      std::to_array<std::string_view>({"trial", "trials", "sweep", "repeat", "repetition", "rep",
                                       "session", "epoch", "block", "day"});
  return has_word(table.shape().name_of(column), words);
}

struct SpikeRoles {
  size_t time = 0;
  std::vector<size_t> cell;
  std::vector<size_t> others;
};

SpikeRoles spike_roles(const TextTable& table, const SpikeColumns& stated) {
  const auto named = [&](const std::vector<std::string>& words) {
    return choose_columns(table.columns(), table.shape().names, {.keep = words}, table.file());
  };
  std::vector<size_t> times =
      stated.time ? named({*stated.time}) : columns_named_like(table, {"time"});
  std::vector<size_t> cells =
      stated.cell.empty()
          ? columns_named_like(table, {"cell", "cluster", "neuron", "unit", "node", "sender"})
          : named(stated.cell);
  SpikeRoles roles{.others = filled_columns(table)};
  if (!stated.cell.empty() && times.size() == 1) {
    roles.time = times[0];
    roles.cell = cells;
  } else if (const auto pair = pair_of_columns(table, times, cells)) {
    roles.time = (*pair)[0];
    roles.cell = {(*pair)[1]};
  }
  if (roles.cell.empty() || std::ranges::count(roles.cell, roles.time) > 0 ||
      (stated.cell.empty() && is_named_like_trials(table, roles.cell[0]))) {
    refuse(
        "{} has {} column{}{}. Give two, a spike's time and its cell, or say which they are with "
        "`time_column` and `cell_columns` (--time-column, --cell-columns).",
        table.file(), roles.others.size(), roles.others.size() == 1 ? "" : "s",
        table.shape().names.empty() ? "" : " (" + excerpt(join(table.shape().names)) + ")");
  }
  std::erase_if(roles.others, [&](size_t column) {
    return column == roles.time || std::ranges::count(roles.cell, column) > 0;
  });
  return roles;
}

/// A further column of a spike table, which could be part of a cell's name or of a spike's time.
class OtherColumn {
 public:
  OtherColumn(size_t column, bool trials) : column_(column), trials_(trials) {}

  void add(const TextRow& row) {
    if (is_measurement_) return;
    const std::string_view cell = row.cells[column_];
    const auto [known, is_new] = numbers_.try_emplace(cell, numbers_.size());
    values_.push_back(known->second);
    if (!is_new || trials_) return;
    const double number = parse_number(cell).value_or(0);
    is_measurement_ = number != std::trunc(number) || numbers_.size() > most_cells;
  }

  /// Whether it sorts the spikes of a cell into groups that fire over the same time. What does not
  /// is a measurement of each spike, a property of the cell, or a name for a stretch of time.
  bool splits_cells(const Spikes& spikes) const {
    if (is_measurement_ || (!trials_ && 2 * numbers_.size() > values_.size())) return false;
    std::vector<size_t> order(values_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](size_t i) { return std::pair(spikes.cells[i], spikes.times[i]); });
    // Stretches of time follow each other. Groups that lie over each other keep taking turns.
    double turns = 0;
    double turns_by_chance = 0;
    for (size_t first = 0, end = 0; first < order.size(); first = end) {
      std::unordered_map<uint32_t, double> counts;
      for (; end < order.size() && spikes.cells[order[end]] == spikes.cells[order[first]]; ++end) {
        const bool is_back = counts[values_[order[end]]]++ > 0;
        turns += is_back && values_[order[end]] != values_[order[end - 1]] ? 1 : 0;
      }
      for (const auto& [value, count] : counts) {
        turns_by_chance += (count - 1) * (1 - count / static_cast<double>(end - first));
      }
    }
    return turns > 0.1 * turns_by_chance;
  }

  size_t column() const { return column_; }
  bool names_trials() const { return trials_; }

 private:
  size_t column_;
  bool trials_;
  bool is_measurement_ = false;
  std::unordered_map<std::string_view, uint32_t> numbers_;
  std::vector<uint32_t> values_;
};

void check_other_column(const TextTable& table, const SpikeRoles& roles, const OtherColumn& other,
                        const Spikes& spikes) {
  if (!other.splits_cells(spikes)) return;
  const std::string name = table.shape().name_of(other.column());
  const std::string cell = join(table.shape().names_of(roles.cell), ",");
  if (other.names_trials()) {
    refuse(
        "in {} the times start again in each '{}', so these would be laid over each other. Add "
        "each one's start to its times.",
        table.file(), name);
  }
  refuse(
      "in {} the spikes of one '{}' differ in '{}'. If both together name a cell, set "
      "`cell_columns` (--cell-columns) to {},{}; if the second does not matter, to {}. If the "
      "times "
      "start again with each, add each one's start to them.",
      table.file(), cell, name, name, cell, cell);
}

/// 0.1 + 0.2 must not reach into an interval that starts at 0.3.
double decimal_sum(double first, double second) {
  return parse_number(fmt::format("{:.15g}", first + second)).value_or(HUGE_VAL);
}

std::string remark_on_unused(const TextTable& table, std::span<const size_t> unused) {
  return unused.empty() ? "" : ", " + quoted_columns(table.shape().names_of(unused)) + " not used";
}

}  // namespace

Spikes read_spike_table(InputFile& input, const SpikeColumns& columns) {
  if (!input.member().empty()) {
    refuse("{} is text, which holds one table. Leave out ':/{}'.", input.name(), input.member());
  }
  TextTable table(std::move(input.bytes()));
  const SpikeRoles roles = spike_roles(table, columns);
  std::vector<OtherColumn> others;
  for (const size_t column : roles.others) {
    const bool trials = is_named_like_trials(table, column);
    if (trials || columns.cell.empty()) others.emplace_back(column, trials);
  }
  SpikeCollector collector(table.file());
  std::string label;
  table.for_each_row([&](const TextRow& row) {
    label.clear();
    for (const size_t column : roles.cell) {
      if (is_missing(row.cells[column])) {
        refuse("{}: the spike has no cell. Name one, or remove the line.",
               table.place(row.line, column));
      }
      label.append(label.empty() ? "" : "/").append(row.cells[column]);
    }
    collector.add(table.number(row, roles.time), collector.cell_named(label));
    for (OtherColumn& other : others) other.add(row);
  });
  Spikes spikes = std::move(collector).finish();
  for (const OtherColumn& other : others) check_other_column(table, roles, other, spikes);
  spikes.remarks = table.shape().remarks;
  spikes.remarks.push_back(fmt::format(
      "times from column '{}', cells from {}{}", table.shape().name_of(roles.time),
      quoted_columns(table.shape().names_of(roles.cell)), remark_on_unused(table, roles.others)));
  return spikes;
}

IntervalRows read_interval_table(InputFile& input) {
  TextTable table(std::move(input.bytes()));
  std::vector<size_t> ends = columns_named_like(table, {"end", "stop", "offset"});
  const std::vector<size_t> lengths = columns_named_like(table, {"dur", "dauer", "len"});
  // "gender" and "friend" end nothing.
  const auto names_an_end = [&](size_t column) {
    return has_word(table.shape().names[column],
                    std::to_array<std::string_view>({"end", "stop", "offset"}));
  };
  if (!lengths.empty() && std::ranges::none_of(ends, names_an_end)) ends = lengths;
  const auto pair =
      pair_of_columns(table, columns_named_like(table, {"start", "begin", "onset"}), ends);
  std::vector<size_t> others = filled_columns(table);
  if (!pair) {
    refuse(
        "{} has {} column{}. Give two, an interval's start and its end, or name them 'start' and "
        "'end' or 'duration' in a header.",
        table.file(), others.size(), others.size() == 1 ? "" : "s");
  }
  const size_t first = (*pair)[0];
  const size_t second = (*pair)[1];
  const bool by_length = ends == lengths && std::ranges::count(lengths, second) > 0;
  std::erase_if(others, [&](size_t column) { return column == first || column == second; });
  IntervalRows intervals{.wanted_label = input.member()};
  table.for_each_row([&](const TextRow& row) {
    const double start = table.number(row, first);
    const double end = table.number(row, second);
    intervals.rows.push_back({{start, by_length ? decimal_sum(start, end) : end},
                              fmt::format("{}, line {}", table.file(), row.line)});
    for (const size_t column : others) {
      const std::string_view cell = row.cells[column];
      if (is_missing(cell) || parse_number(cell)) continue;
      intervals.rows.back().labels.push_back(cell_text(cell));
    }
  });
  if (!table.shape().names.empty()) {
    intervals.remarks.push_back(
        fmt::format("starts from column '{}', {} from column '{}'{}", table.shape().name_of(first),
                    by_length ? "durations" : "ends", table.shape().name_of(second),
                    remark_on_unused(table, others)));
  }
  return intervals;
}

}  // namespace abstrata

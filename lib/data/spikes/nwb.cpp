// Neurodata Without Borders, version 2. A table is a group with a dataset for each column; a column
// of lists is flat, and COLUMN_index holds where each row's list ends. Times are in seconds.

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "data/containers/containers.h"
#include "data/spikes/formats.h"
#include "h5/foreign.h"

namespace abstrata {
namespace {

struct NwbTable {
  const InputFile& input;
  const h5::File& file;
  std::string path;

  std::string origin() const { return input.name() + ":/" + path; }
  bool has(const std::string& column) const { return file.has(path + "/" + column); }

  size_t length(const std::string& column) const {
    const std::vector<size_t> extents = file.dataset(path + "/" + column).extents();
    return extents.empty() ? 0 : extents[0];
  }

  RawArray numbers(const std::string& column) const {
    return read_hdf5_numbers(input, file, path + "/" + column);
  }

  std::vector<double> times(const std::string& column) const {
    return length(column) == 0 ? std::vector<double>() : times_in(numbers(column));
  }

  void require(bool fits, const std::string& column) const {
    if (fits) return;
    refuse("{} is damaged: its column '{}' does not fit the others. Copy or save it again.",
           origin(), column);
  }

  /// The lists that a column has in each of `rows` rows, given all its values.
  template <class T>
  std::vector<std::span<const T>> lists(const std::string& column, const std::vector<T>& values,
                                        size_t rows) const {
    const bool ragged = has(column + "_index");
    const auto ends = ragged ? whole_numbers(numbers(column + "_index")) : std::vector<int64_t>();
    require(ragged ? ends.size() == rows && std::ranges::is_sorted(ends) && ends[0] >= 0 &&
                         static_cast<size_t>(ends.back()) == values.size()
                   : values.size() == rows,
            column);
    std::vector<std::span<const T>> found;
    for (size_t row = 0, start = 0; row < rows; ++row) {
      found.push_back(std::span(values).subspan(start, ragged ? ends[row] - start : 1));
      start += found.back().size();
    }
    return found;
  }

  /// Nothing unless the column holds text.
  std::vector<std::string> words(const std::string& column) const {
    if (!has(column)) return {};
    const h5::Dataset dataset = file.dataset(path + "/" + column);
    if (dataset.kind() != h5::Dataset::Kind::text) return {};
    return h5::read_texts(dataset);
  }

  std::vector<Interval> intervals() const {
    const std::vector<double> starts = times("start_time");
    const std::vector<double> stops = times("stop_time");
    require(starts.size() == stops.size(), "stop_time");
    std::vector<Interval> found(starts.size());
    for (size_t i = 0; i < found.size(); ++i) found[i] = {starts[i], stops[i]};
    return found;
  }
};

/// Sorted, with those that touch or overlap joined.
std::vector<Interval> joined_intervals(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::start);
  std::vector<Interval> joined;
  for (const Interval& interval : intervals) {
    if (joined.empty() || interval.start > joined.back().end) joined.push_back(interval);
    joined.back().end = std::max(joined.back().end, interval.end);
  }
  return joined;
}

/// A cell that was not recorded would look silent, and cells that are silent together correlated.
void read_observed_times(const NwbTable& units, std::vector<Cell>& cells) {
  std::vector<Interval> valid{{-HUGE_VAL, HUGE_VAL}};
  const NwbTable invalid{units.input, units.file, "intervals/invalid_times"};
  if (invalid.has("start_time")) {
    for (const Interval& gap : joined_intervals(invalid.intervals())) {
      valid.back().end = gap.start;
      valid.push_back({std::max(gap.start, gap.end), HUGE_VAL});
    }
    for (Cell& cell : cells) cell.observed = valid;
  }
  if (!units.has("obs_intervals")) return;
  const std::vector<double> times = units.times("obs_intervals");
  std::vector<Interval> all;
  for (size_t i = 0; i + 1 < times.size(); i += 2) all.push_back({times[i], times[i + 1]});
  const auto lists = units.lists("obs_intervals", all, cells.size());
  for (size_t row = 0; row < cells.size(); ++row) {
    if (lists[row].empty()) continue;
    cells[row].observed =
        common_intervals(valid, joined_intervals({lists[row].begin(), lists[row].end()}));
  }
}

Spikes read_units_table(const NwbTable& units) {
  const std::vector<int64_t> ids = whole_numbers(units.numbers("id"));
  const std::vector<double> times = units.times("spike_times");
  const auto trains = units.lists("spike_times", times, ids.size());
  SpikeCollector collector(units.origin());
  Spikes& spikes = collector.spikes;
  // Files of several probes often number each one's units anew.
  const bool distinct = std::set(ids.begin(), ids.end()).size() == ids.size();
  if (!distinct) spikes.remarks.emplace_back("cells named by their row, from 1, as the ids repeat");
  for (size_t row = 0; row < ids.size(); ++row) {
    const uint32_t cell =
        collector.cell_numbered(distinct ? ids[row] : static_cast<int64_t>(row + 1));
    for (const double time : trains[row]) collector.add(time, cell);
  }
  for (const char* column : {"quality", "group", "KSLabel", "label"}) {
    const std::vector<std::string> labels = units.words(column);
    if (labels.size() != ids.size()) continue;
    for (size_t row = 0; row < ids.size(); ++row) spikes.known_cells[row].curation = labels[row];
    spikes.remarks.push_back(fmt::format("curation labels from column '{}'", column));
    break;
  }
  read_observed_times(units, spikes.known_cells);
  spikes.time_unit = 1;
  spikes.time_unit_origin = units.input.name();
  return std::move(collector).finish();
}

std::vector<std::string> names_below(const std::vector<h5::Object>& objects,
                                     const std::string& group) {
  std::vector<std::string> names;
  for (const h5::Object& object : objects) {
    const std::filesystem::path path = object.name;
    if (!object.is_group && path.parent_path() == group) names.push_back(path.filename());
  }
  return names;
}

/// The groups that have this column.
std::vector<std::string> tables_with(const std::vector<h5::Object>& objects, const char* column) {
  std::vector<std::string> tables;
  for (const h5::Object& object : objects) {
    const std::filesystem::path path = object.name;
    if (path.filename() == column) tables.push_back(path.parent_path());
  }
  return tables;
}

IntervalRows read_intervals_table(const NwbTable& table, const std::vector<h5::Object>& objects) {
  IntervalRows found{.time_unit = 1};
  for (const Interval& interval : table.intervals()) {
    found.rows.push_back(
        {interval, fmt::format("{}, row {}", table.origin(), found.rows.size() + 1)});
  }
  if (found.rows.empty()) refuse("{} has no rows. Name another table.", table.origin());
  for (const std::string& column : names_below(objects, table.path)) {
    const std::vector<std::string> words = table.words(column);
    if (words.empty()) continue;
    const auto lists = table.lists(column, words, found.rows.size());
    for (size_t row = 0; row < lists.size(); ++row) {
      std::ranges::copy(lists[row], std::back_inserter(found.rows[row].labels));
    }
  }
  return found;
}

}  // namespace

std::optional<Spikes> read_nwb_units(InputFile& input) {
  std::optional<Spikes> spikes;
  with_hdf5(input, [&](const h5::File& file) {
    std::string path = input.member().empty() ? "units" : input.member();
    if (path.ends_with("/spike_times")) path.resize(path.rfind('/'));
    const NwbTable units{input, file, path};
    if (units.has("spike_times_index")) {
      spikes = read_units_table(units);
    } else if (input.member().empty() && (file.has("units") || file.has("session_start_time"))) {
      const auto tables = tables_with(h5::reachable_objects(file), "spike_times_index");
      refuse("{} has no spike times in /units. {}", input.name(),
             tables.empty() ? "Give a file of sorted units."
                            : fmt::format("Name a table, as in {}:/{}", input.name(), tables[0]));
    }
  });
  return spikes;
}

std::optional<IntervalRows> read_nwb_intervals(InputFile& input) {
  std::optional<IntervalRows> found;
  with_hdf5(input, [&](const h5::File& file) {
    const std::vector<h5::Object> objects = h5::reachable_objects(file);
    const std::vector<std::string> tables = tables_with(objects, "start_time");
    for (const std::string& table : tables) {
      for (const std::string& asked : {input.member(), "intervals/" + input.member()}) {
        if (found || !(asked + "/").starts_with(table + "/")) continue;
        found = read_intervals_table({input, file, table}, objects);
        found->wanted_label = asked.substr(std::min(asked.size(), table.size() + 1));
      }
    }
    if (found || (!input.member().empty() && file.has(input.member()))) return;
    if (!tables.empty()) {
      refuse("{} has these tables of intervals: /{}. Name one, as in {}:/{}", input.name(),
             join(tables, ", /"), input.name(), tables[0]);
    }
    if (file.has("units/spike_times")) refuse("{} has no table of intervals.", input.name());
  });
  return found;
}

}  // namespace abstrata

#include "data/spikes/spikes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "core/error.h"
#include "core/text.h"
#include "data/reader.h"
#include "data/text/table.h"

namespace abstrata {
namespace {

/// The columns that hold a pair of values, and the words by which a header names each.
struct PairedColumns {
  const char* meaning;
  std::array<std::vector<std::string_view>, 2> words;
};

/// The only one of `columns` whose name has one of `words` in it.
std::optional<size_t> column_named_like(const TextShape& shape, std::span<const size_t> columns,
                                        std::span<const std::string_view> words) {
  if (shape.names.empty()) return {};
  std::vector<size_t> found;
  for (const size_t column : columns) {
    std::string name = shape.names[column];
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (std::ranges::any_of(words,
                            [&](auto word) { return name.find(word) != std::string::npos; })) {
      found.push_back(column);
    }
  }
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

std::array<size_t, 2> find_paired_columns(const TextTable& table, const PairedColumns& wanted) {
  const TextShape& shape = table.shape();
  std::vector<size_t> columns;
  for (size_t column = 0; column < table.columns(); ++column) {
    if (shape.kinds[column] != ColumnKind::blank) columns.push_back(column);
  }
  const auto first = column_named_like(shape, columns, wanted.words[0]);
  const auto second = column_named_like(shape, columns, wanted.words[1]);
  if (first && second && first != second) return {*first, *second};
  if (columns.size() == 3 && shape.kinds[columns[0]] == ColumnKind::index)
    columns.erase(columns.begin());
  if (columns.size() != 2) {
    refuse("{} has {} column{}. Give two, {}, or name them '{}' and '{}' in a header.",
           table.file(), columns.size(), columns.size() == 1 ? "" : "s", wanted.meaning,
           wanted.words[0][0], wanted.words[1][0]);
  }
  if (first != second && (first == columns[1] || second == columns[0]))
    return {columns[1], columns[0]};
  return {columns[0], columns[1]};
}

/// The values of an array of times. One in single precision stands for its shortest decimal, as it
/// would in text: 0.7 must not become 0.69999999.
std::vector<double> times_in(const RawArray& array) {
  std::vector<double> times = real_numbers(array);
  const bool single = std::holds_alternative<std::vector<float>>(array.values);
  for (size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times[i])) {
      refuse("{}: found {}. Remove it.", array.place(i / array.columns(), i % array.columns()),
             times[i]);
    }
    if (!single) continue;
    const std::string decimal = fmt::format("{}", static_cast<float>(times[i]));
    std::from_chars(decimal.data(), decimal.data() + decimal.size(), times[i]);
  }
  return times;
}

/// Gives each cell a number as it is first met, and puts them in order at the end.
class CellRegister {
 public:
  CellRegister(std::string file, Spikes& spikes) : file_(std::move(file)), spikes_(spikes) {}

  void add_spike(double time, std::string_view label) {
    const auto [known, is_new] = numbers_.try_emplace(std::string(label), names_.size());
    if (is_new) names_.push_back(cell_name(label));
    if (names_.size() > most_cells) refuse_as_swapped();
    spikes_.times.push_back(time);
    spikes_.cells.push_back(known->second);
  }

  /// The same for a label that is a number, which is spelt out only when it is first met.
  void add_numbered_spike(double time, auto label) {
    const auto [known, is_new] = by_bits_.try_emplace(std::bit_cast<uint64_t>(label));
    if (is_new) {
      add_spike(time, fmt::format("{}", label));
      known->second = spikes_.cells.back();
      return;
    }
    spikes_.times.push_back(time);
    spikes_.cells.push_back(known->second);
  }

  void finish() {
    const auto order = [](const std::string& name) {
      return std::tuple(parse_number(name).value_or(HUGE_VAL), name.size(), name);
    };
    std::vector<std::string>& sorted = spikes_.cell_names = names_;
    std::ranges::sort(sorted, {}, order);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    if (sorted.size() > 100 && 2 * sorted.size() > spikes_.times.size()) refuse_as_swapped();
    std::vector<uint32_t> positions;
    for (const std::string& name : names_) {
      positions.push_back(std::ranges::lower_bound(sorted, order(name), {}, order) -
                          sorted.begin());
    }
    for (uint32_t& cell : spikes_.cells) cell = positions[cell];
  }

 private:
  /// 7.0 and 7.000e+00 are the cell 7, but 1.1 and 1.10 are different cells.
  static std::string cell_name(std::string_view label) {
    const std::optional<double> number = parse_number(label);
    if (!number || label.find_first_of(".,") == std::string_view::npos) return cell_text(label);
    const bool whole = *number == std::round(*number) && std::abs(*number) < 0x1p53;
    return whole ? std::to_string(std::llround(*number)) : cell_text(label);
  }

  [[noreturn]] void refuse_as_swapped() const {
    refuse(
        "{} names {} different cells in {} spikes. Put the time first and the cell second; at "
        "most {} cells are taken.",
        file_, names_.size(), spikes_.times.size(), most_cells);
  }

  std::string file_;
  Spikes& spikes_;
  std::unordered_map<std::string, uint32_t> numbers_;
  std::unordered_map<uint64_t, uint32_t> by_bits_;
  std::vector<std::string> names_;
};

void read_text_spikes(const std::filesystem::path& path, CellRegister& cells, Spikes& spikes) {
  TextTable table(path);
  const std::array<size_t, 2> columns = find_paired_columns(
      table, {"a spike's time and its cell", {{{"time"}, {"cell", "cluster", "neuron", "unit"}}}});
  table.for_each_row([&](const TextRow& row) {
    if (is_missing(row.cells[columns[1]])) {
      refuse("{}: the spike has no cell. Name one, or remove the line.",
             table.place(row.line, columns[1]));
    }
    cells.add_spike(table.number(row, columns[0]), row.cells[columns[1]]);
  });
  spikes.remarks = table.shape().remarks;
}

void read_array_spikes(const std::filesystem::path& path, std::filesystem::path clusters,
                       CellRegister& cells, Spikes& spikes) {
  const RawArray array = read_array(path);
  const std::vector<double> values = times_in(array);
  spikes.times.reserve(values.size());
  if (array.columns() == 2 && clusters.empty()) {
    for (size_t i = 0; i < values.size(); i += 2)
      cells.add_numbered_spike(values[i], values[i + 1]);
    return;
  }
  if (array.columns() != 1 && array.rows() != 1) {
    refuse("{} has {} columns. Give the spikes' times alone, or two columns: time and cell.",
           array.origin, array.columns());
  }
  if (clusters.empty()) clusters = path.parent_path() / "spike_clusters.npy";
  if (!std::filesystem::exists(clusters)) {
    refuse(
        "{} has only times, and there is no {}. Say where their cells are with `clusters` "
        "(--clusters).",
        array.origin, clusters.string());
  }
  const RawArray cluster_array = read_array(clusters);
  const std::vector<int64_t> numbers = whole_numbers(cluster_array);
  if (numbers.size() != values.size()) {
    refuse("{} has {} spikes, but {} has {}. Give two files of the same sorting.", array.origin,
           values.size(), cluster_array.origin, numbers.size());
  }
  for (size_t i = 0; i < values.size(); ++i) cells.add_numbered_spike(values[i], numbers[i]);
  spikes.remarks.push_back("cells from " + clusters.string());
  spikes.checksums[clusters.string()] = cluster_array.digest();
}

/// Intervals, each with the place where it was found.
using PlacedIntervals = std::vector<std::pair<Interval, std::string>>;

PlacedIntervals read_placed_intervals(const std::filesystem::path& path) {
  PlacedIntervals intervals;
  if (path.extension() == ".npy") {
    const RawArray array = read_array(path);
    const std::vector<double> times = times_in(array);
    if (array.columns() != 2 && times.size() != 2) {
      refuse("{} has the width {}. Give two columns: start and end.", array.origin,
             array.columns());
    }
    for (size_t i = 0; i < times.size(); i += 2)
      intervals.push_back({{times[i], times[i + 1]}, array.place(i / 2, 0)});
    return intervals;
  }
  TextTable table(path);
  const std::array<size_t, 2> columns =
      find_paired_columns(table, {"an interval's start and its end",
                                  {{{"start", "begin", "onset"}, {"end", "stop", "offset"}}}});
  table.for_each_row([&](const TextRow& row) {
    intervals.push_back({{table.number(row, columns[0]), table.number(row, columns[1])},
                         fmt::format("{}, line {}", table.file(), row.line)});
  });
  return intervals;
}

}  // namespace

Spikes read_spikes(const std::filesystem::path& path, const std::filesystem::path& clusters) {
  const std::filesystem::path file =
      std::filesystem::is_directory(path) ? path / "spike_times.npy" : path;
  Spikes spikes;
  CellRegister cells(file.string(), spikes);
  if (file.extension() == ".npy" || !clusters.empty()) {
    read_array_spikes(file, clusters, cells, spikes);
  } else {
    read_text_spikes(file, cells, spikes);
  }
  cells.finish();
  spikes.checksums[file.string()] = Digest{}
                                        .with(std::as_bytes(std::span(spikes.times)))
                                        .with(std::as_bytes(std::span(spikes.cells)))
                                        .with(join(spikes.cell_names));
  return spikes;
}

std::vector<Interval> read_intervals(const std::filesystem::path& path) {
  PlacedIntervals placed = read_placed_intervals(path);
  std::ranges::stable_sort(placed, {}, [](const auto& entry) { return entry.first.start; });
  std::vector<Interval> intervals;
  for (const auto& [interval, place] : placed) {
    if (interval.end < interval.start) {
      refuse(
          "{}: the interval ends at {}, before its start at {}. Give the start and the end, not a "
          "duration.",
          place, interval.end, interval.start);
    }
    if (!intervals.empty() && interval.start < intervals.back().end) {
      refuse("{}: the interval from {} overlaps the one that ends at {}. Join them into one.",
             place, interval.start, intervals.back().end);
    }
    intervals.push_back(interval);
  }
  return intervals;
}

}  // namespace abstrata

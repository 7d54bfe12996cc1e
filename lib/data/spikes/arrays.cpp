// Spikes in arrays, and what Kilosort and Phy keep beside them.

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "data/array/columns.h"
#include "data/reader.h"
#include "data/spikes/formats.h"
#include "data/text/probe.h"

namespace abstrata {
namespace {

/// Kilosort stores a spike just before the first sample as a number just below 2^64.
void unwrap_negative_times(const RawArray& array, std::vector<double>& times, Spikes& spikes) {
  const auto* const stored = std::get_if<std::vector<uint64_t>>(&array.values);
  size_t count = 0;
  for (size_t i = 0; stored != nullptr && i < times.size(); ++i) {
    const auto time = static_cast<int64_t>((*stored)[i]);
    if (time >= 0) continue;
    const std::string found =
        fmt::format("spike {} has the negative time {}, stored as uint64", i + 1, time);
    constexpr int64_t earliest = -100'000;
    if (time < earliest) refuse("{}: {}. Remove it.", array.origin, found);
    if (count++ == 0) spikes.remarks.push_back(found);
    times[i] = static_cast<double>(time);
  }
  if (count > 1) spikes.remarks.back() += fmt::format(", and so have {} more", count - 1);
}

void read_sample_rate(const std::filesystem::path& path, Spikes& spikes) {
  if (!std::filesystem::exists(path)) return;
  const std::string text = normalise_text(read_file(path), path.string());
  std::vector<std::string_view> sides;
  for (LineCursor cursor{text}; cursor.advance();) {
    split_cells(cursor.line.substr(0, cursor.line.find('#')), '=', sides);
    if (cursor.comment || sides.size() != 2 || sides[0] != "sample_rate") continue;
    const std::optional<double> rate = parse_number(sides[1]);
    if (!rate || !(*rate >= 1) || sides[1].find(',') != std::string_view::npos) {
      refuse("{}, line {}: '{}' is not a sampling rate. Write a plain number of Hz.", path.string(),
             cursor.number, excerpt(sides[1]));
    }
    spikes.time_unit = 1 / *rate;
    spikes.time_unit_origin = path.string();
  }
}

/// Not through `TextTable`, since Phy writes a header alone for a sorting that has no labels yet.
std::map<double, std::string> read_cluster_labels(const std::string& path) {
  const std::string text = normalise_text(read_file(path), path);
  const char separator = probe_text(text).separator;
  size_t numbers = 0;
  size_t words = 1;
  std::map<double, std::string> labels;
  std::vector<std::string_view> cells;
  for (LineCursor cursor{text}; cursor.advance();) {
    split_cells(cursor.line, separator, cells);
    if (cursor.comment || filled_cells(cells) == 0) continue;
    const auto is_number = [](std::string_view cell) { return parse_number(cell).has_value(); };
    if (labels.empty() && std::ranges::none_of(cells, is_number)) {
      for (size_t i = 0; i < cells.size(); ++i) {
        if (has_word(cells[i], std::to_array<std::string_view>({"id"}))) numbers = i;
        if (has_word(cells[i], std::to_array<std::string_view>({"group", "kslabel"}))) words = i;
      }
      continue;
    }
    cells.resize(std::max({cells.size(), numbers + 1, words + 1}));
    if (!is_number(cells[numbers]) || numbers == words) {
      refuse("{}, line {}: '{}' is not a cluster's number and its label. Correct it.", path,
             cursor.number, excerpt(cursor.line));
    }
    labels[*parse_number(cells[numbers])] = cell_text(cells[words]);
  }
  return labels;
}

/// The curator's labels if there are any, else Kilosort's own.
void read_curation(const std::filesystem::path& folder, Spikes& spikes) {
  for (const char* name : {"cluster_group.tsv", "cluster_groups.csv", "cluster_KSLabel.tsv"}) {
    if (!std::filesystem::exists(folder / name)) continue;
    std::map<double, std::string> labels = read_cluster_labels(folder / name);
    for (Cell& cell : spikes.known_cells) {
      cell.curation = labels[parse_number(cell.name).value_or(-1)];
      if (cell.curation.empty()) cell.curation = "unsorted";
    }
    spikes.remarks.push_back(fmt::format("curation labels from {}", name));
    return;
  }
}

std::filesystem::path clusters_beside(const RawArray& times, const std::filesystem::path& folder) {
  // The first appears only when Phy has saved the sorting.
  for (const char* name : {"spike_clusters.npy", "spike_templates.npy"}) {
    if (std::filesystem::exists(folder / name)) return folder / name;
  }
  refuse(
      "{} has only times, and there is no {}. Say where their cells are with `clusters` "
      "(--clusters).",
      times.origin, (folder / "spike_clusters.npy").string());
}

}  // namespace

Spikes read_spike_array(const RawArray& times, const std::filesystem::path& file,
                        std::filesystem::path clusters) {
  SpikeCollector collector(times.origin);
  std::vector<double> values = times_in(times);
  unwrap_negative_times(times, values, collector.spikes);
  if (times.columns() == 2 && clusters.empty()) {
    for (size_t i = 0; i < values.size(); i += 2) {
      collector.add(values[i], collector.cell_numbered(values[i + 1]));
    }
    return std::move(collector).finish();
  }
  if (times.columns() != 1 && times.rows() != 1) {
    refuse("{} has {} columns. Give the spikes' times alone, or two columns: time and cell.",
           times.origin, times.columns());
  }
  const std::filesystem::path folder = split_source(file).file.parent_path();
  if (clusters.empty()) clusters = clusters_beside(times, folder);
  const RawArray cluster_array = read_array(clusters);
  const std::vector<int64_t> numbers = whole_numbers(cluster_array);
  if (numbers.size() != values.size()) {
    refuse("{} has {} spikes, but {} has {}. Give two files of the same sorting.", times.origin,
           values.size(), cluster_array.origin, numbers.size());
  }
  for (size_t i = 0; i < values.size(); ++i) {
    collector.add(values[i], collector.cell_numbered(numbers[i]));
  }
  Spikes spikes = std::move(collector).finish();
  spikes.remarks.push_back("cells from " + clusters.string());
  spikes.checksums[clusters.string()] = cluster_array.digest();
  // People keep times in seconds there too, under other names or as fractions.
  const bool in_samples = std::ranges::all_of(values, [](double x) { return x == std::trunc(x); });
  if (file.filename() == "spike_times.npy" && in_samples)
    read_sample_rate(folder / "params.py", spikes);
  // Curation renumbers the clusters, so its labels fit only the file that goes with them.
  const bool curated = std::filesystem::exists(clusters.parent_path() / "spike_clusters.npy");
  if (clusters.filename() == (curated ? "spike_clusters.npy" : "spike_templates.npy")) {
    read_curation(clusters.parent_path(), spikes);
  }
  return spikes;
}

}  // namespace abstrata

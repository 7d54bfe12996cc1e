#include "data/spikes/spikes.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "data/array/columns.h"
#include "data/reader.h"
#include "data/spikes/formats.h"
#include "data/text/cells.h"
#include "data/text/numbers.h"

namespace abstrata {
namespace {

Spikes read_any_spikes(const std::filesystem::path& file, const SpikeColumns& columns) {
  InputFile input(file);
  const bool is_text = input.kind() == InputFile::Kind::text;
  if (is_text && columns.clusters.empty()) return read_spike_table(input, columns);
  if (columns.time || !columns.cell.empty()) {
    refuse("{} is not read as a table with columns. Leave out `time_column` and `cell_columns`.",
           input.name());
  }
  if (input.kind() == InputFile::Kind::hdf5 && columns.clusters.empty()) {
    if (std::optional<Spikes> spikes = read_nwb_units(input)) return std::move(*spikes);
  }
  return read_spike_array(is_text ? read_text_array(std::move(input.bytes()), input.member())
                                  : read_stored_array(input),
                          file, columns.clusters);
}

bool is_same_label(std::string_view first, std::string_view second) {
  return spells(first, lower_case(second));
}

void check_wanted_curation(const Spikes& spikes, const std::vector<std::string>& wanted) {
  std::vector<std::string> labels{"all"};
  for (const Cell& cell : spikes.known_cells) {
    if (!cell.curation.empty() && std::ranges::count(labels, cell.curation) == 0) {
      labels.push_back(cell.curation);
    }
  }
  // One sorting of many may happen to lack one of Phy's.
  if (labels.size() > 1) labels.insert(labels.end(), {"good", "mua", "noise", "unsorted"});
  for (const std::string& label : wanted) {
    if (std::ranges::any_of(labels, [&](auto& known) { return is_same_label(known, label); }))
      continue;
    refuse("no cell of {} has the curation label '{}'. {}", spikes.origin, label,
           labels.size() == 1 ? "It has no labels: leave out `curation`." : suggest(label, labels));
  }
}

bool has_wanted_curation(const Cell& cell, const std::vector<std::string>& wanted) {
  if (wanted.empty()) return !spells(cell.curation, "noise");
  return std::ranges::any_of(wanted, [&](const std::string& label) {
    return spells(label, "all") || is_same_label(cell.curation, label);
  });
}

}  // namespace

std::vector<std::string> Spikes::cell_names() const {
  std::vector<std::string> names(known_cells.size());
  std::ranges::transform(known_cells, names.begin(), &Cell::name);
  return names;
}

Spikes read_spikes(const std::filesystem::path& source, const SpikeColumns& columns) {
  const std::filesystem::path file =
      std::filesystem::is_directory(source) ? source / "spike_times.npy" : source;
  Spikes spikes = read_any_spikes(file, columns);
  spikes.checksums[file.string()] = Digest{}
                                        .with(std::as_bytes(std::span(spikes.times)))
                                        .with(std::as_bytes(std::span(spikes.cells)))
                                        .with(join(spikes.cell_names()));
  return spikes;
}

void set_cells(Spikes& spikes, const std::vector<std::string>& names) {
  std::map<std::string_view, uint32_t> wanted;
  std::vector<Cell> cells;
  for (const std::string& name : names) {
    wanted[name] = cells.size();
    cells.push_back({name});
  }
  std::vector<uint32_t> positions;
  for (const Cell& cell : spikes.known_cells) {
    const auto found = wanted.find(cell.name);
    positions.push_back(found == wanted.end() ? most_cells : found->second);
    if (found != wanted.end()) cells[found->second] = cell;
  }
  spikes.known_cells = std::move(cells);
  size_t count = 0;
  for (size_t i = 0; i < spikes.times.size(); ++i) {
    if (positions[spikes.cells[i]] == most_cells) continue;
    spikes.times[count] = spikes.times[i];
    spikes.cells[count++] = positions[spikes.cells[i]];
  }
  spikes.times.resize(count);
  spikes.cells.resize(count);
}

void choose_cells(Spikes& spikes, const CellChoice& choice) {
  check_wanted_curation(spikes, choice.curation);
  const std::vector<std::string> names = spikes.cell_names();
  std::vector<size_t> kept = choose_columns(
      names.size(), names, {.keep = choice.keep, .drop = choice.drop}, spikes.origin, "cell");
  const auto leave_out = [&](std::string_view why, const auto& test) {
    if (const size_t count = std::erase_if(kept, test); count > 0) {
      spikes.remarks.push_back(
          fmt::format("{} cell{} left out {}", count, count > 1 ? "s" : "", why));
    }
  };
  leave_out(
      choice.curation.empty() ? "as noise, unless `curation` is all" : "by `curation`",
      [&](size_t cell) { return !has_wanted_curation(spikes.known_cells[cell], choice.curation); });
  std::vector<double> counts(names.size());
  for (const uint32_t cell : spikes.cells) ++counts[cell];
  leave_out("by `min_rate`", [&](size_t cell) { return counts[cell] < choice.fewest_spikes; });
  std::vector<std::string> kept_names(kept.size());
  for (size_t i = 0; i < kept.size(); ++i) kept_names[i] = names[kept[i]];
  set_cells(spikes, kept_names);
  if (spikes.times.empty()) {
    refuse("no spike of {} is left ({}). Choose more cells.", spikes.origin, join(spikes.remarks));
  }
}

}  // namespace abstrata

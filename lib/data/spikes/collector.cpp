#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/error.h"
#include "data/spikes/formats.h"
#include "data/text/cells.h"

namespace abstrata {
namespace {

/// 7.0 and 7.000e+00 are the cell 7, but 1.1 and 1.10 are different cells.
std::string name_of_cell(std::string_view label) {
  const std::optional<double> number = parse_number(label);
  if (!number || label.find_first_of(".,") == std::string_view::npos) return cell_text(label);
  const bool whole = *number == std::round(*number) && std::abs(*number) < 0x1p53;
  return whole ? std::to_string(std::llround(*number)) : cell_text(label);
}

}  // namespace

uint32_t SpikeCollector::cell_named(std::string_view label) {
  const auto [labelled, is_new_label] = by_label_.try_emplace(std::string(label));
  if (!is_new_label) return labelled->second;
  const auto [named, is_new] = by_name_.try_emplace(name_of_cell(label), by_name_.size());
  if (is_new) spikes.known_cells.push_back({named->first});
  if (by_name_.size() > most_cells) refuse_as_swapped();
  return labelled->second = named->second;
}

Spikes SpikeCollector::finish() && {
  const std::vector<Cell> met = spikes.known_cells;
  if (spikes.times.empty()) refuse("{} has no spikes. Check what wrote it.", spikes.origin);
  if (met.size() > 100 && 2 * met.size() > spikes.times.size()) refuse_as_swapped();
  std::vector<uint32_t> order(met.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t cell) {
    const std::string_view name = met[cell].name;
    return std::tuple(parse_number(name).value_or(HUGE_VAL), name.size(), name);
  });
  std::vector<uint32_t> positions(met.size());
  for (uint32_t i = 0; i < order.size(); ++i) {
    positions[order[i]] = i;
    spikes.known_cells[i] = met[order[i]];
  }
  for (uint32_t& cell : spikes.cells) cell = positions[cell];
  return std::move(spikes);
}

void SpikeCollector::refuse_as_swapped() const {
  refuse(
      "{} names {} different cells in {} spikes. Put the time first and the cell second; at most "
      "{} cells are taken.",
      spikes.origin, by_name_.size(), spikes.times.size(), most_cells);
}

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

}  // namespace abstrata

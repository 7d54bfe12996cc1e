#pragma once

// For the source files of this folder: the readers behind `read_spikes` and `read_intervals`.

#include <fmt/format.h>

#include <bit>
#include <unordered_map>

#include "data/array/raw_array.h"
#include "data/formats/input_file.h"
#include "data/spikes/spikes.h"

namespace abstrata {

/// Collects spikes, and numbers the cells as it meets them.
class SpikeCollector {
 public:
  explicit SpikeCollector(std::string origin) { spikes.origin = std::move(origin); }

  uint32_t cell_named(std::string_view label);

  /// The same for a label that is a number, which is spelt out only when it is first met.
  uint32_t cell_numbered(auto label) {
    const auto [known, is_new] = by_bits_.try_emplace(std::bit_cast<uint64_t>(label));
    if (is_new) known->second = cell_named(fmt::format("{}", label));
    return known->second;
  }

  void add(double time, uint32_t cell) {
    spikes.times.push_back(time);
    spikes.cells.push_back(cell);
  }

  /// Puts the cells in order.
  Spikes finish() &&;

  Spikes spikes;

 private:
  [[noreturn]] void refuse_as_swapped() const;

  std::unordered_map<std::string, uint32_t> by_label_;
  std::unordered_map<std::string, uint32_t> by_name_;
  std::unordered_map<uint64_t, uint32_t> by_bits_;
};

/// The values of an array of times. One in single precision stands for its shortest decimal, as it
/// would in text: 0.7 must not become 0.69999999.
std::vector<double> times_in(const RawArray& array);

Spikes read_spike_table(InputFile& input, const SpikeColumns& columns);

/// `file` is where `times` came from, beside which a sorter keeps its other files.
Spikes read_spike_array(const RawArray& times, const std::filesystem::path& file,
                        std::filesystem::path clusters);

/// Nothing if the HDF5 file has no table of units, or the input names another array.
std::optional<Spikes> read_nwb_units(InputFile& input);

/// Intervals as a file has them, each with its place and its labels.
struct IntervalRows {
  struct Row {
    Interval interval;
    std::string place;
    std::vector<std::string> labels;
  };
  std::vector<Row> rows;
  std::string wanted_label;
  std::optional<double> time_unit;
  std::vector<std::string> remarks;
};

IntervalRows read_interval_table(InputFile& input);

/// Nothing if the HDF5 file is not NWB's.
std::optional<IntervalRows> read_nwb_intervals(InputFile& input);

}  // namespace abstrata

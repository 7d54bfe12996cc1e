#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/digest.h"

namespace abstrata {

constexpr size_t most_cells = 20'000;

/// The spikes of a recording, in any order. Times are in the file's own unit.
struct Spikes {
  std::vector<double> times;
  std::vector<uint32_t> cells;              ///< For each spike, a position in `cell_names`.
  std::vector<std::string> cell_names;      ///< Numbers in rising order, then words.
  std::vector<std::string> remarks;         ///< What the reader decided, to tell the user.
  std::map<std::string, Digest> checksums;  ///< Of what was taken from each file, by path.
};

/// Reads `time cell` text, a .npy of those two columns, or Kilosort's spike_times.npy (or its
/// folder), whose cells are in `clusters` or else in the spike_clusters.npy beside it.
Spikes read_spikes(const std::filesystem::path& path, const std::filesystem::path& clusters = {});

/// From `start` up to, but without, `end`.
struct Interval {
  double start = 0;
  double end = 0;
};

/// Reads `start end` text or a .npy of those two columns, and sorts it. Refuses intervals that
/// overlap or run backwards.
std::vector<Interval> read_intervals(const std::filesystem::path& path);

}  // namespace abstrata

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/digest.h"
#include "data/spikes/intervals.h"

namespace abstrata {

constexpr size_t most_cells = 20'000;

struct Cell {
  std::string name;
  std::string curation;  ///< What the sorter or the curator called it, such as "good"; or empty.
  std::optional<std::vector<Interval>> observed;  ///< When it was recorded, if the file says.
};

/// The spikes of a recording, in any order. Times are in the file's own unit.
struct Spikes {
  std::vector<double> times;
  std::vector<uint32_t> cells;    ///< For each spike, a position in `known_cells`.
  std::vector<Cell> known_cells;  ///< Numbers in rising order, then words.
  std::string origin;
  std::optional<double> time_unit;  ///< In seconds, if the files say.
  std::string time_unit_origin;
  std::vector<std::string> remarks;         ///< What the reader decided, to tell the user.
  std::map<std::string, Digest> checksums;  ///< Of what was taken from each file, by path.

  std::vector<std::string> cell_names() const;
};

/// Where in its files a recording's times and cells are, if that is not plain.
struct SpikeColumns {
  std::filesystem::path clusters;   ///< The cells of an array of times.
  std::optional<std::string> time;  ///< A table's column, by name or number.
  std::vector<std::string> cell;    ///< Those that together name a cell.
};

/// Reads a table or an array of `time cell`, an array of times with another of cells, a Kilosort or
/// Phy folder, or the units of an NWB file.
Spikes read_spikes(const std::filesystem::path& source, const SpikeColumns& columns = {});

/// Makes these the cells, in this order: others lose their spikes, and new ones have none.
void set_cells(Spikes& spikes, const std::vector<std::string>& names);

struct CellChoice {
  std::vector<std::string> keep;  ///< Names, or ranges "FIRST:LAST". Empty is all.
  std::vector<std::string> drop;
  std::vector<std::string> curation;  ///< The labels to keep, or "all". Empty is all but "noise".
  double fewest_spikes = 0;
};

/// Leaves out the other cells, with their spikes, and remarks on them.
void choose_cells(Spikes& spikes, const CellChoice& choice);

}  // namespace abstrata

#pragma once

#include <string>

#include "data/spikes/bins.h"
#include "plan/study.h"

namespace abstrata {

/// Which spikes to read, and how to bin them.
struct RecordingKeys {
  void declare(Keys& keys);

  std::filesystem::path spikes;
  SpikeColumns columns;
  CellChoice cells;
  double min_rate = 0;
  std::optional<std::string> time_unit;
  std::optional<std::string> interval_unit;
  NumberOrWord bin = "100ms";
  bool counts = false;
};

/// The spikes that `table` names. Files that it reads go into the study's inputs.
class Recording {
 public:
  Recording(Study& study, const Settings& table, const RecordingKeys& keys);

  const std::vector<std::string>& cell_names() const { return cell_names_; }

  /// "197495 spikes of 21 cells over 1 h 30 min, from FILE".
  const std::string& description() const { return description_; }

  /// What the reader decided.
  const std::vector<std::string>& remarks() const { return spikes_.remarks; }

  struct Epoch {
    BinnedSpikes bins;  ///< Their starts are in seconds.
    std::string description;
  };

  /// Bins the intervals in `file`, given as `key`; with no file, everything from the first spike to
  /// the last, on the grid that starts at time 0. Refuses an epoch without bins or spikes.
  Epoch bin_epoch(const std::filesystem::path& file, const Settings& table,
                  const std::string& key) const;

  /// Bins all of another file of spikes, which has the same cells and is read with the same keys.
  Epoch bin_other_spikes(const std::filesystem::path& file, const Settings& table,
                         const std::string& key) const;

 private:
  Epoch bin_intervals(std::vector<Interval> intervals, std::vector<std::string> remarks,
                      const Settings& table, const std::string& key) const;

  Study& study_;
  Settings table_;
  RecordingKeys keys_;
  double bin_;  // In seconds, as the next two are.
  double time_unit_ = 0;
  double interval_unit_ = 0;
  Spikes spikes_;
  std::vector<std::string> cell_names_;
  Interval spanned_;  // From the first spike to the last.
  std::string description_;
};

}  // namespace abstrata

#pragma once

#include <string>

#include "data/spikes/bins.h"
#include "plan/study.h"

namespace abstrata {

/// Which spikes to read, and how to bin them.
struct RecordingKeys {
  void declare(Keys& keys);

  std::filesystem::path spikes;
  std::filesystem::path clusters;
  std::optional<std::string> time_unit;
  std::optional<std::string> interval_unit;
  NumberOrWord bin = "100ms";
  bool counts = false;
};

/// The spikes that `table` names. Files that it reads go into the study's inputs.
class Recording {
 public:
  Recording(Study& study, const Settings& table, const RecordingKeys& keys);

  const std::vector<std::string>& cell_names() const { return spikes_.cell_names; }

  /// "197495 spikes of 21 cells over 1 h 30 min, from FILE".
  const std::string& description() const { return description_; }

  struct Epoch {
    BinnedSpikes bins;  ///< Their starts are in seconds.
    std::string description;
  };

  /// Bins the intervals in `file`, given as `key`. Refuses them unless there are bins and spikes.
  Epoch bin_epoch(const std::filesystem::path& file, const Settings& table,
                  const std::string& key) const;

  /// Bins everything from the first spike to the last, on the grid that starts at time 0.
  Epoch bin_all(const Settings& table) const;

 private:
  Epoch bin_intervals(const std::vector<Interval>& intervals, const Settings& table,
                      const std::string& key) const;

  Study& study_;
  double time_unit_;  // These three are in seconds.
  double interval_unit_;
  double bin_;
  bool counts_;
  Spikes spikes_;
  Interval spanned_;  // From the first spike to the last.
  std::string description_;
};

}  // namespace abstrata

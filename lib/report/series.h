#pragma once

#include <set>
#include <string>
#include <vector>

#include "report/measurements.h"
#include "report/statistics.h"

namespace abstrata {

/// One quantity of one layer, over the seeds that have it.
struct Average {
  int64_t layer = 0;
  int64_t width = 0;
  std::string item;
  std::string quantity;
  Estimate estimate;     ///< With a single seed, the error is the value's own Monte Carlo error.
  std::set<Flag> flags;  ///< Those of any seed, without `none`.
};

/// The averages of one data set in one variant.
struct Series {
  std::string data;
  std::string variant;
  std::set<int64_t> seeds;        ///< Without 0, the seed of what is the same under every seed.
  std::vector<Average> averages;  ///< By layer, then in the order in which tasks gave them.

  /// Whether the seeds are blocks of the rows of seed 0. An average is then the value and flags of
  /// seed 0, with the standard error of the blocks.
  bool blocks = false;

  std::string name() const { return series_name(data, variant); }
  bool has_layers() const { return averages.back().layer > 0; }
};

/// By data set and variant. Values that are not numbers are left out of their mean.
std::vector<Series> average_over_seeds(const Measurements& measurements);

/// In bits a unit where `is_layer_information`, else as it is.
Estimate per_unit(const Average& average);

}  // namespace abstrata

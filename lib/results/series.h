#pragma once

#include <set>
#include <string>
#include <vector>

#include "results/measurements.h"
#include "results/seed_mean.h"

namespace abstrata {

/// One quantity of one layer, over the seeds that have it.
struct Average {
  int64_t layer = 0;
  int64_t width = 0;
  std::string item;
  std::string quantity;
  /// With a single seed, the error is the value's own Monte Carlo error.
  SeedMean estimate{{NAN, NAN}};
  std::set<Flag> flags;  ///< Those of any seed, without `none`.

  const Quantity& declared() const { return quantity_named(quantity); }
  /// In bits a unit where that is how it is declared, else as it is.
  Estimate shown() const;
};

/// The averages of one data set in one variant.
struct Series {
  std::string data;
  std::string variant;
  std::set<int64_t> seeds;        ///< Without `no_seed`.
  std::vector<Average> averages;  ///< By layer, then in the order in which tasks gave them.

  /// Whether the seeds are blocks of the rows of seed 0. An average is then the value and flags of
  /// seed 0, with the standard error of the blocks.
  bool blocks = false;

  std::string name() const { return series_name(data, variant); }
  /// Whether it is a null that stands beside another series.
  bool is_control() const;
  bool has_layers() const { return averages.back().layer > 0; }
  /// The first average of this quantity, or null.
  const Average* find(const Quantity& quantity) const;
};

/// By data set and variant. Values that are not numbers are left out of their mean.
std::vector<Series> average_over_seeds(const Measurements& measurements);

/// The averages of `first` less `second`, taken within each seed, under the name of `first`.
std::vector<Average> paired_differences(const Measurements& measurements, const Series& series,
                                        const Quantity& first, const Quantity& second);

}  // namespace abstrata

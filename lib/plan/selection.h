#pragma once

#include <span>
#include <string>
#include <vector>

#include "plan/study.h"

namespace abstrata {

/// Which places an analysis covers: keys of the table that has its name. An empty list is all.
struct Selection {
  static constexpr auto table = "ANALYSIS";
  void declare(Keys& keys);

  bool covers(const Place& place) const;
  /// The layers of `network` up to the highest that is covered.
  std::span<const Layer> covered_stack(const Network& network) const;

  std::vector<std::string> data;
  std::vector<std::string> variants;
  std::vector<int64_t> seeds;
  std::vector<int64_t> layers;
};

/// Refuses what the study does not have.
Selection read_selection(const Study& study, const std::string& analysis);

enum class Measures {
  bits_of_layers,  ///< Refuses real values. Covers a data set only if that has no network, or if
                   ///< `layers` lists 0.
  bits_and_nulls,  ///< The same, and the nulls of those layers.
  any_matrix,      ///< Covers real values and data sets too.
};

/// The layers that `analysis` is to measure: none unless it is in `analysis.run`.
std::vector<Layer> layers_to_measure(const Study& study, const std::string& analysis,
                                     Measures measures);

}  // namespace abstrata

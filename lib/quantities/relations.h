#pragma once

// What a `Place` or an item says in one text or number, as fields.

#include <string>
#include <string_view>

#include "store/entry.h"

namespace abstrata {

/// `Place::data`: a data set, or the two on which a network was trained in turn.
struct DataName {
  std::string first;
  std::string second;  ///< Empty unless the network was retrained.

  static DataName parse(std::string_view text);
  /// "mnist", or "mnist>fashion".
  std::string text() const;

  bool retrained() const { return !second.empty(); }
  /// The data set that the network saw last.
  const std::string& last() const { return retrained() ? second : first; }
  /// The same network, retrained on its own data.
  DataName control() const { return {first, first}; }
  bool is_control() const { return first == second; }
};

/// `Scalar::item` in a sweep.
struct SweepCoordinates {
  std::string planted;
  std::string estimator;
  double s = 0;
  double r = 0;  ///< As asked for, before the rows are rounded.

  static SweepCoordinates parse(std::string_view item);
  /// "planted=dense estimator=plain s=1 r=0.5".
  std::string item() const;
};

/// `Place::seed` of what does not belong to one seed.
constexpr int64_t no_seed = 0;

enum class SeedRole {
  replicate,  ///< One seed, or one block of rows that stands in for a seed.
  shared,     ///< Of the data itself, which is the same under every seed.
  all_rows    ///< Of a user's layer, whole, where the replicates are blocks of its rows.
};

SeedRole seed_role(const Place& place);

}  // namespace abstrata

#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "quantities/quantity.h"
#include "store/entry.h"

namespace abstrata {

/// Every scalar of a study, with no trace of the files that held it.
struct Measurements {
  std::map<Place, std::vector<Scalar>> scalars;
  std::vector<Entry> unfinished;  ///< What is planned and has no results, failures included.
  /// The stacks and layers in which each seed or block has its own random subset of the units.
  std::set<std::pair<std::string, int64_t>> drawn_units;
};

/// The first of `scalars` with this quantity, or null.
const Scalar* find_scalar(const std::vector<Scalar>& scalars, const Quantity& quantity);

/// "mnist", or "mnist (persistent)" for a variant.
std::string series_name(const std::string& data, const std::string& variant);

}  // namespace abstrata

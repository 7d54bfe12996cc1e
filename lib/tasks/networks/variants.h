#pragma once

#include <string>
#include <vector>

#include "quantities/variants.h"
#include "tasks/networks/train.h"

namespace abstrata {

/// A variant of the study file, or one point of its grid.
struct Variant {
  TrainingName name;
  Settings network;  ///< The two tables, as it sees them.
  Settings training;
  Settings own_network;  ///< Without what it inherits.
};

/// The plain study and each [variant.NAME], at every combination of the values that they list.
std::vector<Variant> read_variants(const Study& study);

TrainingKeys read_training(const Settings& training);

/// The keys that train as `network` was trained, all its stages in one.
TrainingKeys read_training(const Study& study, const Network& network);

}  // namespace abstrata

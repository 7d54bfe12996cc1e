#pragma once

#include <cstddef>
#include <optional>

namespace abstrata {

struct TrainingOptions {
  bool persistent = false;  ///< Chains go on between updates (PCD), or start at the data (CD).
  size_t steps = 10;        ///< Gibbs steps in an update.
  size_t batch = 64;
  size_t epochs = 1000;
  double rate = 0.01;
  std::optional<double> final_rate;  ///< The rate goes to this in a straight line.
  double momentum = 0;
  double weight_decay = 0;
  bool centred = false;
};

}  // namespace abstrata

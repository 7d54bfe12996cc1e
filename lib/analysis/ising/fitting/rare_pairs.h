#pragma once

#include <cstdint>
#include <vector>

#include "analysis/ising/fitting/target.h"

namespace abstrata {

/// Joint values of two units that the data shows far less often than their means suggest. Their
/// standard errors are tiny, and so is the likelihood's curvature along them, which mean-field
/// steps do not see. So each also gets a Newton step of its own, as in iterative scaling.
class RarePairs {
 public:
  /// Frequencies are taken to be at least `least_frequency` higher, to keep noise from the steps.
  RarePairs(const IsingTarget& target, double least_frequency);

  /// Adds to `step`, and follows how frequent the values are in the model.
  void add_steps(const Matrix<double>& gradient, Matrix<double>& step);

  void serialise(auto& archive) { archive(cells_); }

 private:
  /// The event s_i != `not_i` and s_j != `not_j`, whose indicator is +-(s_i - not_i)(s_j - not_j).
  struct Cell {
    uint32_t i;
    uint32_t j;
    float not_i;
    float not_j;
    float in_data;
    float in_model;  // A running mean.
    float share;     // Of a full step: cells of one unit tend to occur together.
  };

  std::vector<Cell> cells_;
  double least_frequency_;
};

}  // namespace abstrata

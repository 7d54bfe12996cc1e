#pragma once

#include <array>
#include <span>
#include <vector>

#include "analysis/ising/model.h"
#include "core/random.h"

namespace abstrata {

/// The widest model whose states are all summed.
constexpr size_t most_exact_ising_units = 25;

/// Sums over all 2^n states of a model. With the units split into three parts x, y and z, a
/// state's weight is A(x, y) B(y, z) C(z, x), so the distribution of any two parts is one matrix
/// product away. Terms for the count of units split each product by the count in the third part.
class Enumeration {
 public:
  /// `centres` are typical values of the units. They change nothing but keep the factors in range.
  /// The model counts all its units.
  Enumeration(const IsingModel& model, std::span<const double> centres);

  /// Infinite where the terms are so large that the factors leave the range of a double.
  double log_z() const { return log_z_; }
  ByFeature moments() const;
  /// Independent rows.
  BitMatrix draw(size_t rows, Random& random) const;

 private:
  size_t width(size_t part) const { return starts_[part % 3 + 1] - starts_[part % 3]; }
  /// The sums over the third part, for the states of the next part x those of `part`. Sets
  /// `count_shares_` to the weight of each count.
  Matrix<double> sums_by_count(size_t part);

  std::array<size_t, 4> starts_;
  std::array<Matrix<double>, 3> factors_;  // States of a part x states of the next.
  std::array<Matrix<double>, 3> joints_;   // Their probabilities.
  std::vector<double> count_factors_;
  std::vector<double> count_shares_;
  double log_z_ = 0;
};

}  // namespace abstrata

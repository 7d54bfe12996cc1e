#pragma once

#include <vector>

#include "analysis/ising/fitting/target.h"

namespace abstrata {

/// Directions along which many units move together: their count, and the data's leading principal
/// components. Errors that are tiny in each pair add up along these, and they tell clusters apart.
///
/// The collective statistics are the mean along each direction, the mean product along each two,
/// and then the shares of the counts if those are features.
class CollectiveModes {
 public:
  CollectiveModes(const IsingTarget& target, const BitMatrix& data);

  /// Of the statistics in the data.
  const std::vector<double>& standard_errors() const { return standard_errors_; }

  /// What differences in the means of the features make of the statistics.
  std::vector<double> misses(const ByFeature& differences) const;

  /// `model` changed along the directions so as to make up for its `misses`, as far as reweighting
  /// the rows `drawn` from it can tell, and as far as they stand out of their errors. Unlike
  /// learning, this moves weight between modes that no chain crosses.
  IsingModel steered(IsingModel model, const BitMatrix& drawn,
                     std::span<const Estimate> misses) const;

 private:
  /// Sets `values` to the position of `row` along each direction, followed by their products.
  void measure(std::span<const uint64_t> row, std::span<double> values) const;

  size_t statistics() const { return centres_.size() * (centres_.size() + 3) / 2; }

  Matrix<double> directions_;  // Units x directions, each of length 1.
  std::vector<double> centres_;
  std::vector<double> standard_errors_;
  double least_curvature_;
};

}  // namespace abstrata

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/bit_matrix.h"
#include "core/random.h"

namespace abstrata {

constexpr size_t most_pictured_points = 300;

/// How far a model's samples look like the data. Ratios are NaN where the data do not vary.
struct Resemblance {
  /// Whether the samples keep to a part of the data's space: they are displaced, and vary less.
  /// Those of a model that has merely learnt too little are not displaced.
  bool collapsed() const { return offset > 0.1 && std::min(spread, leading_spread) < 0.6; }

  std::vector<double> data_means;
  std::vector<double> sample_means;
  double mean_gap = NAN;         ///< The root mean square difference of those.
  double chance_mean_gap = NAN;  ///< What as many independent rows of the data would give.
  /// The squared distance between the means, less chance's, over the data's total variance. A
  /// single row of the data has about 1.
  double offset = NAN;
  double spread = NAN;  ///< The samples' total variance over the data's.

  // These take the data's most variable columns, up to 512.
  double pair_correlation = NAN;  ///< Between the covariances of pairs in the samples and the data.
  double pair_slope = NAN;        ///< Of the former on the latter.
  /// The samples' variance over the data's, along each of its leading three principal components.
  std::vector<double> component_spreads;
  double leading_spread = NAN;  ///< The same along them together.
  Matrix<double> data_points;   ///< The first two components of some rows.
  Matrix<double> sample_points;
};

/// Takes up to 10,000 rows of each, those of the data at random.
Resemblance compare_with_data(const BitMatrix& samples, const BitMatrix& data, RandomKey key);

struct LabelShare {
  int64_t label = 0;
  double in_data = 0;
  double in_samples = 0;
};

/// Gives each of the first 1,000 samples the label of the nearest of 2,000 random rows of the data.
std::vector<LabelShare> label_shares(const BitMatrix& samples, const BitMatrix& data,
                                     std::span<const int64_t> labels, RandomKey key);

}  // namespace abstrata

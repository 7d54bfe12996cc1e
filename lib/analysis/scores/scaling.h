#pragma once

#include <span>
#include <vector>

#include "core/samples.h"

namespace abstrata {

size_t row_count(const Samples& samples);
size_t column_count(const Samples& samples);

enum class SecondMoment { correlation, covariance };

/// Turns samples into scores: the columns that vary, with mean 0 and on average variance 1. Their
/// products are then the correlation matrix, or the covariance over `unit` squared.
struct Scaling {
  std::vector<size_t> kept;  ///< The columns that vary beyond rounding, in rising order.
  double unit = 1;           ///< What a score of 1 stands for.

  /// For every column of the samples, the score is ((x - origin) - offset) * scale.
  std::vector<double> origin;
  std::vector<double> offset;
  std::vector<double> scale;
  std::vector<double> deviation;  ///< The standard deviation of x.

  std::vector<size_t> constant_columns() const;
  /// Rows of one entry for each kept column, widened to all columns with zeros.
  Matrix<double> widened(const Matrix<double>& vectors) const;
};

/// Variances divide by the number of rows. Refuses values too large or small for the results'
/// types.
Scaling scaling_of(const Samples& samples, SecondMoment moment);

/// Writes the scores of one row from column `first` on, a constant column as 0.
template <class T>
void score_row(const Samples& samples, const Scaling& scaling, size_t row, size_t first,
               std::span<T> scores);

}  // namespace abstrata

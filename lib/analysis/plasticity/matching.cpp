#include "analysis/plasticity/matching.h"

#include <algorithm>
#include <cmath>

#include "kernels/counts/pair_counts.h"

namespace abstrata {
namespace {

Matrix<double> cross_correlations(const BitMatrix& first, const BitMatrix& second) {
  const size_t units = first.columns();
  BitMatrix both(first.rows(), 2 * units);
  for (size_t row = 0; row < both.rows(); ++row) {
    std::ranges::copy(first.row(row), both.row(row).begin());
    for_each_set_bit(second.row(row), [&](size_t unit) { both.set(row, units + unit, true); });
  }
  const Matrix<size_t> counts = pair_counts(both);
  const auto covariance = [&, rows = static_cast<double>(both.rows())](size_t i, size_t j) {
    return counts(i, j) / rows - counts(i, i) / rows * (counts(j, j) / rows);
  };
  Matrix<double> correlations(units, units);
  for (size_t i = 0; i < units; ++i) {
    for (size_t j = units; j < 2 * units; ++j) {
      const double scale = std::sqrt(covariance(i, i) * covariance(j, j));
      correlations(i, j - units) = scale > 0 ? covariance(i, j) / scale : 0;
    }
  }
  return correlations;
}

/// The row of each column in the assignment of greatest absolute sum: the Hungarian method, which
/// adds one row at a time along a shortest augmenting path.
std::vector<size_t> best_assignment(const Matrix<double>& gains, Checkpoint& checkpoint) {
  const size_t none = gains.rows;  // Also the column from which each path starts.
  std::vector<double> row_price(none);
  std::vector<double> column_price(none + 1);
  std::vector<size_t> row_of(none + 1, none);
  for (size_t row = 0; row < none; ++row) {
    std::vector<double> slack(none + 1, INFINITY);
    std::vector<size_t> before(none + 1, none);
    std::vector<bool> reached(none + 1);
    size_t column = none;
    for (row_of[none] = row; row_of[column] != none;) {
      reached[column] = true;
      const size_t from = row_of[column];
      size_t next = none;
      for (size_t j = 0; j < none; ++j) {
        if (reached[j]) continue;
        const double cost = -std::abs(gains(from, j)) - row_price[from] - column_price[j];
        if (cost < slack[j]) {
          slack[j] = cost;
          before[j] = column;
        }
        if (slack[j] < slack[next]) next = j;
      }
      const double step = slack[next];
      for (size_t j = 0; j <= none; ++j) {
        if (reached[j]) row_price[row_of[j]] += step;
        (reached[j] ? column_price[j] : slack[j]) -= step;
      }
      column = next;
    }
    for (; column != none; column = before[column]) row_of[column] = row_of[before[column]];
    checkpoint.reach();
  }
  row_of.pop_back();
  return row_of;
}

}  // namespace

UnitMatching match_units(const BitMatrix& first, const BitMatrix& second, Checkpoint& checkpoint) {
  const Matrix<double> correlations = cross_correlations(second, first);
  UnitMatching matching{best_assignment(correlations, checkpoint)};
  for (size_t unit = 0; unit < first.columns(); ++unit) {
    matching.sign.push_back(correlations(matching.counterpart[unit], unit) < 0 ? -1 : 1);
  }
  return matching;
}

Matrix<float> matched_weights(const Matrix<float>& second, const UnitMatching& inputs,
                              const UnitMatching& units) {
  Matrix<float> matched(second.rows, second.columns);
  for (size_t i = 0; i < matched.rows; ++i) {
    for (size_t j = 0; j < matched.columns; ++j) {
      matched(i, j) =
          inputs.sign[i] * units.sign[j] * second(inputs.counterpart[i], units.counterpart[j]);
    }
  }
  return matched;
}

}  // namespace abstrata

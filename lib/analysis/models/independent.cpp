#include "analysis/models/independent.h"

#include <cmath>

namespace abstrata {

std::vector<double> independent_costs(const BitMatrix& fitted, const BitMatrix& scored) {
  double of_zeros = 0;
  std::vector<double> extra;
  for (const size_t ones : column_counts(fitted)) {
    const double on = static_cast<double>(ones) + 0.5;
    const double off = static_cast<double>(fitted.rows() - ones) + 0.5;
    of_zeros += std::log2((on + off) / off);
    extra.push_back(std::log2(off / on));
  }
  std::vector<double> costs(scored.rows(), of_zeros);
  for (size_t row = 0; row < scored.rows(); ++row) {
    for_each_set_bit(scored.row(row), [&](size_t unit) { costs[row] += extra[unit]; });
  }
  return costs;
}

std::vector<size_t> columns_that_vary(const BitMatrix& rows) {
  const std::vector<size_t> ones = column_counts(rows);
  std::vector<size_t> columns;
  for (size_t column = 0; column < ones.size(); ++column) {
    if (ones[column] != 0 && ones[column] != rows.rows()) columns.push_back(column);
  }
  return columns;
}

}  // namespace abstrata

#include "analysis/content/responses.h"

namespace abstrata {

Matrix<float> unit_responses(const BitMatrix& states, const BitMatrix& data, size_t units,
                             Checkpoint& checkpoint) {
  const std::vector<size_t> in_all = column_counts(data);
  Matrix<float> responses(units, data.columns());
  for (size_t unit = 0; unit < units; ++unit) {
    std::vector<size_t> on;
    for (size_t row = 0; row < states.rows(); ++row) {
      if (states(row, unit)) on.push_back(row);
    }
    if (on.empty() || on.size() == states.rows()) continue;
    const std::vector<size_t> in_on = column_counts(select_rows(data, on));
    for (size_t column = 0; column < data.columns(); ++column) {
      responses(unit, column) =
          static_cast<float>(in_on[column]) / on.size() -
          static_cast<float>(in_all[column] - in_on[column]) / (states.rows() - on.size());
    }
    checkpoint.reach();
  }
  return responses;
}

}  // namespace abstrata

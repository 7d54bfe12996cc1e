#include "network/learning/whitening.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/floats/matrix_product.h"

namespace abstrata {
namespace {

double row_product(const Matrix<float>& rows, size_t a, size_t b) {
  return std::inner_product(rows.row(a).begin(), rows.row(a).end(), rows.row(b).begin(), 0.0);
}

/// Gram-Schmidt. No row may depend on the others.
void orthonormalise_rows(Matrix<float>& rows) {
  for (size_t k = 0; k < rows.rows; ++k) {
    for (size_t earlier = 0; earlier < k; ++earlier) {
      const auto overlap = static_cast<float>(row_product(rows, k, earlier));
      for (size_t i = 0; i < rows.columns; ++i) rows(k, i) -= overlap * rows(earlier, i);
    }
    const auto length = static_cast<float>(std::sqrt(row_product(rows, k, k)));
    for (float& value : rows.row(k)) value /= length;
  }
}

}  // namespace

Whitening::Whitening(size_t columns, size_t rank, RandomKey key)
    : mean(columns), directions(std::min(rank, columns), columns), cuts(directions.rows) {
  Random random(key);
  for (float& value : directions.values) value = static_cast<float>(random.normal());
  orthonormalise_rows(directions);
}

void Whitening::fit(Matrix<float> rows, size_t iterations, float least_level) {
  const auto count = static_cast<float>(rows.rows);
  mean = product(Matrix<float>(1, rows.rows, 1 / count), rows).values;
  centre(rows);
  Matrix<float> components = flipped(product(rows, flipped(directions)));
  for (size_t iteration = 0; iteration < iterations; ++iteration) {
    // Keeping a little of the old directions keeps them independent, whatever the rows' rank.
    const Matrix<float> turned = product(components, rows);
    for (size_t i = 0; i < turned.values.size(); ++i) {
      directions.values[i] = turned.values[i] / count + 0.01F * directions.values[i];
    }
    orthonormalise_rows(directions);
    components = flipped(product(rows, flipped(directions)));
  }
  std::vector<float> variances(cuts.size());
  for (size_t k = 0; k < cuts.size(); ++k) {
    variances[k] = static_cast<float>(row_product(components, k, k) / count);
  }
  level = std::max(std::ranges::min(variances), least_level);
  std::vector<float> squares(rows.columns);
  for (size_t row = 0; row < rows.rows; ++row) {
#pragma omp simd
    for (size_t i = 0; i < rows.columns; ++i) squares[i] += rows(row, i) * rows(row, i);
  }
  variance = std::accumulate(squares.begin(), squares.end(), 0.0F) / count;
  for (size_t k = 0; k < cuts.size(); ++k) {
    cuts[k] = 1 - level / std::max(variances[k], level);
    variance -= cuts[k] * variances[k];
  }
}

void Whitening::centre(Matrix<float>& rows) const {
  for (size_t row = 0; row < rows.rows; ++row) {
#pragma omp simd
    for (size_t i = 0; i < rows.columns; ++i) rows(row, i) -= mean[i];
  }
}

Matrix<float> Whitening::scaled(Matrix<float> rows) const {
  Matrix<float> components = product(rows, flipped(directions));
  for (size_t row = 0; row < rows.rows; ++row) {
    for (size_t k = 0; k < cuts.size(); ++k) components(row, k) *= cuts[k];
  }
  const Matrix<float> removed = product(components, directions);
#pragma omp simd
  for (size_t i = 0; i < rows.values.size(); ++i) rows.values[i] -= removed.values[i];
  return rows;
}

}  // namespace abstrata

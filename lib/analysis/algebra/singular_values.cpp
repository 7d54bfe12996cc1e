#include "analysis/algebra/singular_values.h"

#include <algorithm>
#include <cmath>

#include "analysis/algebra/eigenpairs.h"
#include "analysis/algebra/outer_products.h"

namespace abstrata {

std::vector<double> singular_values(const Matrix<float>& matrix, Checkpoint& checkpoint) {
  const size_t size = std::min(matrix.rows, matrix.columns);
  const size_t vectors = std::max(matrix.rows, matrix.columns);
  double scale = 0;
  for (const double entry : matrix.values) scale = std::max(scale, std::abs(entry));
  if (scale == 0) return std::vector<double>(size);

  const FillBlock<double> fill = [&](size_t first, BandedBlock<double>& block) {
    std::vector<double> entries(size);
    for (size_t k = 0; k < block.count(); ++k) {
      for (size_t i = 0; i < size; ++i) {
        entries[i] = (size == matrix.columns ? matrix(first + k, i) : matrix(i, first + k)) / scale;
      }
      block.set_vector(k, entries);
    }
  };
  Matrix<double> products;
  const auto tracked = checkpoint.track("singular values", products);
  if (products.rows == 0) products = sum_outer_products(size, vectors, vectors, fill, checkpoint);
  std::vector<double> values = decompose_symmetric(products, 0, checkpoint).values;
  for (double& value : values) value = scale * std::sqrt(std::max(value, 0.0) * vectors);
  return values;
}

}  // namespace abstrata

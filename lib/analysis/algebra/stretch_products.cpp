#include "analysis/algebra/stretch_products.h"

namespace abstrata {

Matrix<float> products_by_stretch(size_t size, size_t vectors, size_t stretches,
                                  const FillBlock<float>& fill, Checkpoint& checkpoint) {
  Matrix<float> terms(stretches, size * (size - 1) / 2);
  size_t done = 0;
  const auto tracked = checkpoint.track("products by stretch", terms, done);
  for (; done < stretches; ++done) {
    const size_t end = vectors - (stretches - 1 - done) * (vectors / stretches);
    const size_t start = done == 0 ? 0 : end - vectors / stretches;
    const Matrix<double> products = sum_outer_products<float>(
        size, end - start, vectors,
        [&](size_t first, BandedBlock<float>& block) { fill(start + first, block); }, checkpoint);
    for (size_t i = 1, pair = 0; i < size; ++i) {
      for (size_t j = 0; j < i; ++j) terms(done, pair++) = static_cast<float>(products(i, j));
    }
  }
  return terms;
}

Matrix<double> products_under_signs(const Matrix<float>& terms, const Matrix<float>& signs) {
  Matrix<double> products(signs.columns, signs.columns);
  for (size_t i = 0; i < products.rows; ++i) {
    std::vector<float> row(i);
    float* const sums = row.data();
    for (size_t k = 0; k < terms.rows; ++k) {
      const float* const term = terms.row(k).data() + i * (i - 1) / 2;
      const float* const sign = signs.row(k).data();
      const float own = sign[i];
#pragma omp simd
      for (size_t j = 0; j < i; ++j) sums[j] += own * sign[j] * term[j];
    }
    std::ranges::copy(row, products.row(i).begin());
    products(i, i) = 1;
  }
  return products;
}

}  // namespace abstrata

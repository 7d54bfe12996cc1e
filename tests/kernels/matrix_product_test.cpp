#include "kernels/floats/matrix_product.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <limits>

#include "support/inputs.h"

namespace abstrata {
namespace {

/// Signed numbers with full mantissas, over six orders of magnitude.
template <class T>
Matrix<T> random_reals(size_t rows, size_t columns, uint64_t seed) {
  Random random(test_key(seed));
  Matrix<T> matrix(rows, columns);
  for (T& value : matrix.values) {
    value = static_cast<T>(std::ldexp(random.normal(), static_cast<int>(random.below(20)) - 10));
  }
  return matrix;
}

/// Each entry must lie within the rounding error that a sum of `depth` products can have.
template <class T>
bool multiplies_as_defined(size_t rows, size_t depth, size_t columns) {
  const auto left = random_reals<T>(rows, depth, 1);
  const auto right = random_reals<T>(depth, columns, 2);
  const Matrix<T> found = product(left, right);
  bool close = found.rows == rows && found.columns == columns;
  for (size_t i = 0; i < rows && close; ++i) {
    for (size_t j = 0; j < columns; ++j) {
      long double sum = 0;
      long double size = 0;
      for (size_t k = 0; k < depth; ++k) {
        const long double term = static_cast<long double>(left(i, k)) * right(k, j);
        sum += term;
        size += std::abs(term);
      }
      close &= std::abs(found(i, j) - sum) <= depth * std::numeric_limits<T>::epsilon() * size;
    }
  }
  return close;
}

RC_GTEST_PROP(MatrixProduct, FollowsTheDefinition, (uint8_t rows, uint8_t depth, uint8_t columns)) {
  RC_ASSERT(multiplies_as_defined<float>(rows % 40, depth % 40, columns % 70));
  RC_ASSERT(multiplies_as_defined<double>(rows % 40, depth % 40, columns % 70));
}

TEST(MatrixProduct, FollowsTheDefinitionWhereItUsesThreads) {
  EXPECT_TRUE(multiplies_as_defined<float>(151, 230, 187));
}

}  // namespace
}  // namespace abstrata

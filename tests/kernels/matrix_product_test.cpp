#include "kernels/matrix_product.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/inputs.h"

namespace abstrata {
namespace {

/// Small whole numbers, whose products are exact with or without fused operations.
template <class T>
Matrix<T> random_whole_numbers(size_t rows, size_t columns, uint64_t seed) {
  Random random(test_key(seed));
  Matrix<T> matrix(rows, columns);
  for (T& value : matrix.values) value = static_cast<T>(random.below(19)) - 9;
  return matrix;
}

template <class T>
bool multiplies_as_defined(size_t rows, size_t depth, size_t columns) {
  const auto left = random_whole_numbers<T>(rows, depth, 1);
  const auto right = random_whole_numbers<T>(depth, columns, 2);
  Matrix<T> expected(rows, columns);
  for (size_t i = 0; i < rows; ++i) {
    for (size_t k = 0; k < depth; ++k) {
      for (size_t j = 0; j < columns; ++j) expected(i, j) += left(i, k) * right(k, j);
    }
  }
  return product(left, right) == expected;
}

RC_GTEST_PROP(MatrixProduct, FollowsTheDefinition, (uint8_t rows, uint8_t depth, uint8_t columns)) {
  RC_ASSERT(multiplies_as_defined<float>(rows % 40, depth % 40, columns % 70));
  RC_ASSERT(multiplies_as_defined<double>(rows % 40, depth % 40, columns % 70));
}

TEST(MatrixProduct, FollowsTheDefinitionWhereItUsesThreads) {
  EXPECT_TRUE(multiplies_as_defined<float>(301, 330, 297));
}

}  // namespace
}  // namespace abstrata

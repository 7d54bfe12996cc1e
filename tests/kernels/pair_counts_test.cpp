#include "kernels/counts/pair_counts.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/inputs.h"

namespace abstrata {
namespace {

Matrix<size_t> pairs_counted_one_by_one(const BitMatrix& bits) {
  Matrix<size_t> counts(bits.columns(), bits.columns());
  for (size_t row = 0; row < bits.rows(); ++row) {
    for_each_set_bit(bits.row(row), [&](size_t i) {
      for_each_set_bit(bits.row(row), [&](size_t j) { ++counts(i, j); });
    });
  }
  return counts;
}

RC_GTEST_PROP(PairCounts, EqualCountsMadeOneByOne, (uint8_t rows, uint8_t columns)) {
  const BitMatrix bits = random_bits(rows, columns, 0.3, 1);
  RC_ASSERT(pair_counts(bits) == pairs_counted_one_by_one(bits));
  RC_ASSERT(unsliced(sliced(bits), rows) == bits);
}

TEST(PairCounts, DoNotOverflowOnLongColumnsOfOnes) {
  for (const double probability : {0.9, 1.0}) {
    const BitMatrix bits = random_bits(4500, 37, probability, 2);
    EXPECT_EQ(pair_counts(bits), pairs_counted_one_by_one(bits));
  }
}

}  // namespace
}  // namespace abstrata

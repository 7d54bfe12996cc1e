#include "kernels/counts/row_masks.h"

#include "support/inputs.h"
#include "support/instruction_sets.h"

namespace abstrata {
namespace {

TEST(RowMasks, CountAndNarrowAsALoopOverBitsDoes) {
  on_each_instruction_set([] {
    for (const size_t rows : {1, 64, 200, 512, 1500}) {
      for (const bool value : {false, true}) {
        BitMatrix bits = random_bits(2, rows, 0.6, rows);
        BitMatrix expected = bits;
        size_t both = 0;
        for (size_t row = 0; row < rows; ++row) {
          both += bits(0, row) && bits(1, row) ? 1 : 0;
          expected.set(0, row, bits(0, row) && bits(1, row) == value);
        }
        EXPECT_EQ(count_masked(bits.row(0), bits.row(1)), both);
        EXPECT_EQ(narrow_mask(bits.row(0), bits.row(1), value), count_ones(expected.row(0)));
        EXPECT_EQ(bits, expected);
      }
    }
  });
}

TEST(RowMasks, OnesAmongRowsAreTheColumnCountsOfThoseRows) {
  const std::vector<size_t> chosen = Random(test_key(1)).subset(900, 600);
  on_each_instruction_set([&] {
    for (const double density : {0.4, 1.0}) {
      const BitMatrix bits = random_bits(900, 150, density, 1);
      EXPECT_EQ(ones_among(bits, chosen), column_counts(select_rows(bits, chosen)));
    }
  });
}

}  // namespace
}  // namespace abstrata

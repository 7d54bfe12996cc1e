#include "analysis/scores/time_order.h"

#include <algorithm>

#include "support/recordings.h"
#include "support/spectra.h"

namespace abstrata {
namespace {

TEST(TimeOrder, SlowTracesUnderNoiseFollowEachOtherUntilTheyAreShuffled) {
  for (const size_t rows : {200, 1000, 5000}) {
    Random random(test_key(rows));
    Matrix<double> traces = normal_samples(rows, 30, rows);
    for (size_t column = 0; column < traces.columns; ++column) {
      Drift drift(10, random);
      for (size_t row = 0; row < rows; ++row) traces(row, column) += 5 * drift.next(random);
    }
    EXPECT_TRUE(rows_follow_each_other(traces)) << rows;
    Matrix<double> shuffled(0, traces.columns);
    for (const size_t row : random.permutation(rows)) {
      shuffled.values.insert(shuffled.values.end(), traces.row(row).begin(), traces.row(row).end());
      ++shuffled.rows;
    }
    EXPECT_FALSE(rows_follow_each_other(shuffled)) << rows;
  }
}

TEST(TimeOrder, BurstingCellsFollowEachOtherAndIndependentBitsDoNot) {
  EXPECT_TRUE(rows_follow_each_other(SimulatedCells{.own = 1.2, .own_bins = 3}.record(1)));
  for (uint64_t seed = 0; seed < 100; ++seed) {
    EXPECT_FALSE(rows_follow_each_other(random_bits(seed * 7, 1 + seed % 9, 0.3, seed)));
  }
}

TEST(TimeOrder, RowsSortedByClassOrByAColumnAreNoRecording) {
  for (const size_t classes : {2, 10, 26}) {
    Matrix<double> samples = normal_samples(3001, 40, classes);
    const Matrix<double> centres = normal_samples(classes, 40, 0);
    for (size_t row = 0; row < samples.rows; ++row) {
      add_multiple(3, centres.row(row * classes / samples.rows), samples.row(row));
      samples(row, 0) = static_cast<double>(row);
    }
    EXPECT_FALSE(rows_follow_each_other(samples)) << classes;
  }
}

}  // namespace
}  // namespace abstrata

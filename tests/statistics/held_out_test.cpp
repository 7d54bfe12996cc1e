#include "statistics/held_out.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "support/inputs.h"

namespace abstrata {
namespace {

RC_GTEST_PROP(HeldOut, EveryRowIsInOnePartAndAFifthIsHeldOut, (uint8_t rows, bool recording)) {
  const RowSplit split = split_rows(rows, recording, test_key(rows));
  RC_ASSERT(split.held_out.size() == rows / 5U);
  std::vector<size_t> all;
  std::ranges::merge(split.fitted, split.held_out, std::back_inserter(all));
  RC_ASSERT(all.size() == rows);
  for (size_t row = 0; row < rows; ++row) RC_ASSERT(all[row] == row);
}

TEST(HeldOut, OnlyARecordingHoldsOutOneStretch) {
  const auto span_of = [](bool recording) {
    const std::vector<size_t> rows = split_rows(1000, recording, test_key(1)).held_out;
    return rows.back() - rows.front() + 1;
  };
  EXPECT_EQ(span_of(true), 200);
  EXPECT_GT(span_of(false), 900);
}

}  // namespace
}  // namespace abstrata

#include "analysis/plasticity.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace abstrata {
namespace {

TEST(Plasticity, MeasuresAKnownTurnAndStretch) {
  const WeightChange change = weight_change(std::vector{3.0F, 4.0F}, std::vector{0.0F, 8.0F});
  EXPECT_DOUBLE_EQ(change.rms, 5 / std::sqrt(2));
  EXPECT_DOUBLE_EQ(change.relative, 1);
  EXPECT_DOUBLE_EQ(change.cosine, 0.8);
}

}  // namespace
}  // namespace abstrata

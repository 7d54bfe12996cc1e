#include "core/text.h"

#include <gtest/gtest.h>

#include <vector>

namespace abstrata {
namespace {

TEST(Text, OffersTheNearestWordOrElseAll) {
  const std::vector<std::string> valid{"epochs", "rate", "batch"};
  EXPECT_EQ(suggest("epoch", valid), "Did you mean 'epochs'?");
  EXPECT_EQ(suggest("BAcTH", valid), "Did you mean 'batch'?");
  EXPECT_EQ(suggest("optimiser", valid), "Choose from: epochs, rate, batch.");
}

TEST(Text, RoundsSizesAndDurationsToReadableUnits) {
  EXPECT_EQ(format_bytes(512), "512 bytes");
  EXPECT_EQ(format_bytes(999'900), "1.0 MB");
  EXPECT_EQ(format_duration(0.42), "0.4 s");
  EXPECT_EQ(format_duration(59.7), "1 min 00 s");
  EXPECT_EQ(format_duration(7500), "2 h 05 min");
}

}  // namespace
}  // namespace abstrata

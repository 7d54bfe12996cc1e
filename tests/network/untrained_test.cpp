#include "network/untrained.h"

#include "support/inputs.h"

namespace abstrata {
namespace {

TEST(UntrainedLayer, HasTheNoiseThatIsAskedForAndHalfActiveUnits) {
  const BitMatrix rows = random_bits(3000, 40, 0.2, 1);
  for (const double noise : {2.0, 6.0, 11.0}) {
    Checkpoint unsaved;
    const LayerResponse response = untrained_response(rows, 12, noise, test_key(2), unsaved);
    // The scale is found on 2,048 of the rows, whose noise varies by about a bit each.
    EXPECT_NEAR(response.noise, noise, 0.06);
    EXPECT_THAT(response.activity, testing::Each(testing::DoubleNear(0.5, 0.05)));
  }
}

}  // namespace
}  // namespace abstrata

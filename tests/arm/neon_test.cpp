#include <gmock/gmock.h>

#include "kernels/instruction_set.h"

namespace abstrata {

TEST(Arm, HasNeonBesideThePortableKernels) {
  EXPECT_THAT(instruction_sets(), testing::ElementsAre("neon", "portable"));
}

}  // namespace abstrata

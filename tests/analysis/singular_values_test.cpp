#include "analysis/algebra/singular_values.h"

#include <cmath>
#include <numbers>

#include "support/inputs.h"
#include "support/interruptions.h"

namespace abstrata {
namespace {

TEST(SingularValues, OfDifferencesAreSinesWhicheverWayTheyLieAndHoweverOftenStopped) {
  constexpr size_t size = 200;  // More vectors than one block holds.
  Matrix<float> wide(size, size + 1);
  Matrix<float> tall(size + 1, size);
  std::vector<double> expected;
  for (size_t i = 0; i < size; ++i) {
    wide(i, i) = tall(i, i) = 3;
    wide(i, i + 1) = tall(i + 1, i) = -3;
    expected.push_back(6 * std::sin(std::numbers::pi / 2 * (size - i) / (size + 1)));
  }
  Checkpoint never;
  const std::vector<double> values = singular_values(wide, never);
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-10), expected));
  size_t stops = 0;
  EXPECT_EQ(run_interrupted(50, stops, [&](Checkpoint& one) { return singular_values(tall, one); }),
            values);
  EXPECT_GT(stops, 2);
}

TEST(SingularValues, OfZerosAndOfOneColumn) {
  Checkpoint never;
  EXPECT_THAT(singular_values(Matrix<float>(3, 2), never), testing::ElementsAre(0, 0));
  EXPECT_THAT(singular_values(Matrix<float>(4, 1, 2), never), testing::ElementsAre(4));
}

}  // namespace
}  // namespace abstrata

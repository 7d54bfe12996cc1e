#include "data/reader.h"
#include "support/inputs.h"

namespace abstrata {
namespace {

TEST(PublicFiles, MnistHasItsKnownSizeAndLabels) {
  REQUIRE_TEST_DATA();
  const BitMatrix bits = read_bits(test_data("mnist/t10k-images-idx3-ubyte.gz"));
  EXPECT_EQ(bits.rows(), 10000);
  EXPECT_EQ(bits.columns(), 784);
  EXPECT_EQ(count_ones(bits.words()), 1052359);
  const auto labels = whole_numbers(read_array(test_data("mnist/t10k-labels-idx1-ubyte.gz")));
  EXPECT_THAT(std::vector(labels.begin(), labels.begin() + 5), testing::ElementsAre(7, 2, 1, 0, 4));
}

}  // namespace
}  // namespace abstrata

#include "data/prepare/coding.h"

#include <rapidcheck.h>

#include <cmath>
#include <set>

#include "data/sets/selection.h"
#include "support/inputs.h"
#include "support/instruction_sets.h"

namespace abstrata {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

template <class T>
RawArray array_of(size_t columns, const std::vector<T>& values) {
  return {.origin = "x", .extents = {values.size() / columns, columns}, .values = values};
}

BitMatrix coded_bits(const RawArray& array, Threshold threshold) {
  return std::get<BitMatrix>(encode(array, choose_coding(array, threshold)));
}

TEST(Coding, AThresholdIsStrict) {
  const RawArray array = array_of<float>(3, {0.1F, 0.2F, -1});
  EXPECT_THAT(coded_bits(array, {Threshold::Kind::value, 0.1}).words(), ElementsAre(2));
}

template <class T>
void expect_cut_and_surveyed(Random& random) {
  const size_t columns = 1 + random.below(140);
  const double threshold = static_cast<double>(random.below(900)) / 2 - 160;
  std::vector<T> values(3 * columns);
  BitMatrix expected(3, columns);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<T>(static_cast<int64_t>(random.below(400)) - 150);
    expected.set(i / columns, i % columns, static_cast<double>(values[i]) > threshold);
  }
  const RawArray array = array_of(columns, values);
  EXPECT_EQ(coded_bits(array, {Threshold::Kind::value, threshold}), expected);
  EXPECT_EQ(choose_coding(array, {}).least, static_cast<double>(std::ranges::min(values)));
}

TEST(Coding, NumbersOfEveryTypeAreCutAsDoublesWouldBe) {
  on_each_instruction_set([] {
    Random random(test_key(1));
    const auto check_types = [&]<class... T>(std::variant<std::vector<T>...>* /*types*/) {
      (expect_cut_and_surveyed<T>(random), ...);
    };
    for (int trial = 0; trial < 50; ++trial) check_types(static_cast<Numbers*>(nullptr));
  });
}

TEST(Coding, OneOddValueIsSeenWhereverItLies) {
  on_each_instruction_set([] {
    for (size_t place = 0; place < 37; ++place) {
      const auto description_with = [&](float odd) {
        std::vector<float> values(37, -1);
        values[place] = odd;
        return choose_coding(array_of(1, values), {}).description;
      };
      EXPECT_EQ(description_with(1), "-1/+1");
      EXPECT_EQ(description_with(0), "whole numbers from -1 to 0");
      EXPECT_EQ(description_with(0.5), "real values from -1 to 0.5");
      EXPECT_THAT(refusal([&] { description_with(NAN); }), HasSubstr("holds NaN"));
      EXPECT_THAT(refusal([&] { description_with(-INFINITY); }), HasSubstr("holds -inf"));
    }
  });
}

TEST(Coding, AMedianBetweenNeighbouringFloatsPartsThem) {
  for (const float lower : {1.0F, std::nextafter(1.0F, 2.0F)}) {
    const RawArray array = array_of<float>(1, {lower, std::nextafter(lower, 2.0F)});
    EXPECT_THAT(coded_bits(array, {Threshold::Kind::median}).words(), ElementsAre(0, 1));
  }
}

TEST(Coding, MediansAreThoseOfTheSortedColumns) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(test_key(seed));
    const size_t rows = 1 + random.below(300);
    const size_t columns = 1 + random.below(110);
    const size_t levels = size_t{1} << random.below(12);
    std::vector<int16_t> values(rows * columns);
    for (int16_t& value : values) value = static_cast<int16_t>(random.below(levels));
    const Coding coding = choose_coding(array_of(columns, values), {Threshold::Kind::median});
    for (size_t column = 0; column < columns; ++column) {
      std::vector<double> sorted(rows);
      for (size_t row = 0; row < rows; ++row) sorted[row] = values[row * columns + column];
      std::ranges::sort(sorted);
      RC_ASSERT(coding.thresholds[column] == (sorted[(rows - 1) / 2] + sorted[rows / 2]) / 2);
    }
  }));
}

TEST(Coding, EachColumnHasItsOwnMedianAndTestRowsKeepIt) {
  const RawArray array = array_of<int32_t>(2, {1, 30, 4, 20, 2, 20, 3, 10});
  const Coding coding = choose_coding(array, {Threshold::Kind::median});
  EXPECT_THAT(coding.thresholds, ElementsAre(2.5, 20));
  EXPECT_THAT(std::get<BitMatrix>(encode(array, coding)).words(), ElementsAre(2, 1, 0, 1));
  EXPECT_EQ(continue_coding(array_of<int32_t>(2, {9, 9}), coding).thresholds, coding.thresholds);
}

TEST(Coding, RandomBitsHaveThePixelAsTheirProbability) {
  constexpr size_t rows = 10000;
  std::vector<uint8_t> pixels;
  for (size_t row = 0; row < rows; ++row) pixels.insert(pixels.end(), {0, 51, 255});
  const auto ones = column_counts(coded_bits(array_of(3, pixels), {Threshold::Kind::random}));
  EXPECT_EQ(ones[0], 0);
  EXPECT_NEAR(ones[1], 0.2 * rows, 4 * std::sqrt(0.2 * 0.8 * rows));
  EXPECT_EQ(ones[2], rows);
}

TEST(Coding, RealValuesLoseNoDigits) {
  const auto samples = [](const RawArray& array) {
    return encode(array, choose_coding(array, {}));
  };
  EXPECT_THAT(std::get<Matrix<float>>(samples(array_of<double>(1, {0.5, 7}))).values,
              ElementsAre(0.5, 7));
  EXPECT_THAT(std::get<Matrix<double>>(samples(array_of<double>(1, {0.1, 1e300}))).values,
              ElementsAre(0.1, 1e300));
}

TEST(Coding, TestRowsOfBitsMustBeBits) {
  const Coding bits = choose_coding(array_of<int8_t>(2, {0, 1}), {});
  EXPECT_THAT(refusal([&] {
                continue_coding(array_of<int8_t>(2, {1, 2}), bits);
              }),
              HasSubstr("column 2 holds 2"));
}

TEST(Images, AQuarterTurnAndAShiftMovePixelsExactly) {
  std::vector<double> image{1, 2, 3, 4, 5, 6, 7, 8, 9};
  move_image(image, 3, {.degrees = 90}, 0);
  EXPECT_THAT(image, Pointwise(DoubleNear(1e-6), std::vector{3, 6, 9, 2, 5, 8, 1, 4, 7}));
  image = {1, 2, 3, 4, 5, 6};
  move_image(image, 3, {.right = 1, .down = -1}, -1);
  EXPECT_THAT(image, ElementsAre(-1, 4, 5, -1, -1, -1));
}

TEST(Images, ARotatedRampStaysARamp) {
  constexpr size_t side = 9;
  std::vector<double> image(side * side);
  for (size_t i = 0; i < image.size(); ++i) image[i] = static_cast<double>(i % side) - 4;
  move_image(image, side, {.degrees = 30}, 0);
  EXPECT_NEAR(image[4 * side + 6], 2 * std::sqrt(0.75), 1e-6);
  EXPECT_NEAR(image[2 * side + 4], 2 * 0.5, 1e-6);
}

TEST(Images, RandomMotionsFillTheirLimits) {
  Random random(test_key(1));
  std::set<std::tuple<int64_t, int64_t, double>> seen;
  for (int draw = 0; draw < 2000; ++draw) {
    const Motion motion = random_motion({15, 2}, random);
    ASSERT_LE(std::max(std::abs(motion.right), std::abs(motion.down)), 2);
    seen.emplace(motion.right, motion.down, std::floor(motion.degrees / 15));
  }
  EXPECT_EQ(seen.size(), 5 * 5 * 2);
}

TEST(RowChoice, DrawsUseEachRowEquallyOften) {
  const std::vector<size_t> rows{3, 5, 8};
  const std::vector<size_t> drawn = draw_rows(rows, 10, test_key(1));
  EXPECT_EQ(drawn.size(), 10);
  for (const size_t row : rows) EXPECT_THAT(std::ranges::count(drawn, row), testing::AnyOf(3, 4));
}

TEST(RowChoice, BlocksShareOutAllRows) {
  EXPECT_THAT(disjoint_blocks(5, 2, true), ElementsAre(ElementsAre(0, 1), ElementsAre(2, 3, 4)));
  const auto blocks = disjoint_blocks(103, 5, false);
  std::set<size_t> all;
  for (const auto& block : blocks) {
    EXPECT_THAT(block.size(), testing::AnyOf(20, 21));
    all.insert(block.begin(), block.end());
  }
  EXPECT_EQ(all.size(), 103);
  EXPECT_NE(blocks, disjoint_blocks(103, 5, true));
}

}  // namespace
}  // namespace abstrata

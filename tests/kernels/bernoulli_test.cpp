#include "kernels/fields/bernoulli.h"

#include <gtest/gtest.h>

#include <cmath>

#include "support/inputs.h"
#include "support/instruction_sets.h"

namespace abstrata {
namespace {

std::vector<RandomLanes> streams_for(size_t rows) {
  std::vector<RandomLanes> streams;
  for (size_t row = 0; row < rows; ++row) streams.emplace_back(test_key(row));
  return streams;
}

/// Equal rows of fields that climb from `first` in steps of `stride`.
Panels<int16_t> field_ramp(size_t rows, size_t columns, int first, int stride) {
  Panels<int16_t> fields(rows, columns);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      fields(row, column) = static_cast<int16_t>(first + stride * static_cast<int>(column));
    }
  }
  return fields;
}

double exact_probability(int16_t field, FieldScale scale) {
  return 1 / (1 + std::exp(-field * scale.step()));
}

TEST(Bernoulli, EveryFieldHasItsProbability) {
  const Panels<int16_t> fields = field_ramp(1, 65535, -32767, 1);
  on_each_instruction_set([&] {
    for (const FieldScale scale : {FieldScale{1}, FieldScale{7}, FieldScale{186}}) {
      std::vector<RandomLanes> streams = streams_for(1);
      Panels<int16_t> found(1, fields.columns());
      draw_probabilities(fields, scale, streams, -16384, found, 0);
      double worst = 0;
      for (size_t i = 0; i < fields.columns(); ++i) {
        const double error = found(0, i) / -16384.0 - exact_probability(fields(0, i), scale);
        worst = std::max(worst, std::abs(error));
      }
      EXPECT_LT(worst, 5e-4);
      EXPECT_EQ(found(0, 0), 0);
      EXPECT_EQ(found(0, 65534), -16384);
    }
  });
}

TEST(Bernoulli, BitsAndCoarseProbabilitiesHaveTheRightMeans) {
  const size_t rows = 20000;
  const FieldScale scale{10};
  const Panels<int16_t> fields = field_ramp(rows, 41, -2400, 120);
  std::vector<RandomLanes> streams = streams_for(rows);
  BitMatrix bits(rows, 41);
  Panels<int16_t> quarters(rows, 41);
  draw_bits(fields, scale, streams, bits);
  draw_probabilities(fields, scale, streams, 4, quarters, 0);
  const std::vector<size_t> counts = column_counts(bits);
  for (size_t column = 0; column < 41; ++column) {
    const double p = exact_probability(fields(0, column), scale);
    const double error = std::sqrt(rows * p * (1 - p));
    double sum = 0;
    for (size_t row = 0; row < rows; ++row) sum += quarters(row, column) / 4.0;
    EXPECT_NEAR(counts[column], rows * p, 4 * error);
    EXPECT_NEAR(sum, rows * p, 4 * error);
  }
}

TEST(Bernoulli, DrawsTheSameBitsOnEachInstructionSetAndNoneBeyondTheRow) {
  const Panels<int16_t> fields = field_ramp(5, 75, -300, 9);
  expect_same_on_each_instruction_set([&] {
    std::vector<RandomLanes> streams = streams_for(5);
    BitMatrix bits(5, 75);
    for (int draw = 0; draw < 3; ++draw) draw_bits(fields, FieldScale{9}, streams, bits);
    EXPECT_EQ(bits.row(4)[1] >> 11, 0);
    return bits;
  });
}

TEST(InstructionSet, AnUnknownNameIsRefusedWithTheValidOnes) {
  EXPECT_THAT(refusal([] { limit_instruction_set("sse"); }), testing::HasSubstr("avx2"));
}

}  // namespace
}  // namespace abstrata

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "kernels/fields/ascent.h"
#include "kernels/fields/rounding.h"
#include "kernels/fields/row_sums.h"
#include "support/inputs.h"
#include "support/instruction_sets.h"

namespace abstrata {
namespace {

size_t any_size_below(int most) { return *rc::gen::resize(100, rc::gen::inRange(1, most)); }

/// Sets the first `rows` rows to whole numbers from -`size` to `size`.
template <class T>
void fill_with_integers(Panels<T>& values, size_t rows, int size, uint64_t seed) {
  Random random(test_key(seed));
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < values.columns(); ++column) {
      values(row, column) = static_cast<T>(static_cast<int>(random.below(2 * size + 1)) - size);
    }
  }
}

int naive_selected_sum(const BitMatrix& bits, size_t row, const Panels<int16_t>& table,
                       size_t column) {
  int sum = 0;
  for_each_set_bit(bits.row(row), [&](size_t i) { sum += table(i, column); });
  return sum;
}

RC_GTEST_PROP(RowSums, EqualTheNaiveProductAsTheBitsChange, ()) {
  const size_t inputs = any_size_below(600);
  RowTable table(inputs, any_size_below(200));
  fill_with_integers(table.rows, inputs, 50, 1);
  fill_with_integers(table.offset, 1, 1000, 2);
  on_each_instruction_set([&] {
    table.prepare();
    RowSums product(table, BitMatrix(3, inputs));
    size_t wrong = 0;
    for (const double density : {0.1, 1.0, 0.0, 0.5, 0.45}) {
      const BitMatrix bits = random_bits(3, inputs, density, 3);
      if (density == 0.5) product.forget();
      const Panels<int16_t>& sums = product.update(table, bits);
      for (size_t row = 0; row < 3; ++row) {
        for (size_t j = 0; j < sums.columns(); ++j) {
          wrong +=
              sums(row, j) != table.offset(0, j) + naive_selected_sum(bits, row, table.rows, j);
        }
      }
    }
    RC_ASSERT(wrong == size_t{0});
  });
}

RC_GTEST_PROP(RowSums, DrawAtOnceWhatTwoStepsWouldDraw, ()) {
  const size_t inputs = any_size_below(400);
  const size_t units = any_size_below(200);
  RowTable table(inputs, units);
  fill_with_integers(table.rows, inputs, 50, 1);
  const FieldScale scale{40};
  on_each_instruction_set([&] {
    table.prepare();
    RowSums product(table, BitMatrix(2, inputs));
    std::vector streams{RandomLanes(test_key(1)), RandomLanes(test_key(2))};
    std::vector same_streams = streams;
    BitMatrix at_once(2, units);
    BitMatrix in_two_steps(2, units);
    for (const double density : {0.3, 0.6}) {
      const BitMatrix bits = random_bits(2, inputs, density, 3);
      product.draw(table, bits, scale, streams, at_once);
      draw_bits(RowSums(table, bits).update(table, bits), scale, same_streams, in_two_steps);
      RC_ASSERT(at_once == in_two_steps);
    }
  });
}

RC_GTEST_PROP(Ascent, FollowsTheNaiveRule, (bool plain)) {
  const BitMatrix selectors = random_bits(20, any_size_below(400), 0.02 * any_size_below(50), 4);
  Panels<int16_t> terms((selectors.columns() + 15) / 16 * 16, panel_width);
  fill_with_integers(terms, selectors.columns(), largest_term, 5);
  const AscentRule rule = plain ? AscentRule{0.5} : AscentRule{0.5, 0.75, 0.125};
  Panels<float> start(20, panel_width);
  Panels<float> start_velocity = start;
  fill_with_integers(start, 20, 9, 6);
  fill_with_integers(start_velocity, 20, 9, 7);
  on_each_instruction_set([&] {
    Panels<float> values = start;
    Panels<float> velocity = start_velocity;
    Panels<int16_t> workspace;
    ascend_panel({selectors, terms, 0.25}, rule, 0, values, velocity, workspace);
    size_t wrong = 0;
    for (size_t i = 0; i < 20; ++i) {
      for (size_t j = 0; j < panel_width; ++j) {
        const double gradient = 0.25 * naive_selected_sum(selectors, i, terms, j);
        const double change = rule.momentum * start_velocity(i, j) +
                              rule.rate * (gradient - rule.decay * start(i, j));
        wrong += values(i, j) != start(i, j) + change || (!plain && velocity(i, j) != change);
      }
    }
    RC_ASSERT(wrong == size_t{0});
  });
}

TEST(Rounding, GivesTheNearestIntegersBothWaysRoundWithTheirTotals) {
  Panels<float> values(96, 64);
  fill_with_integers(values, 96, 900, 8);
  values(5, 7) = 1e9;
  values(6, 7) = -1e9;
  on_each_instruction_set([&] {
    Panels<int16_t> straight(96, 64);
    Panels<int16_t> turned(64, 96);
    SignedTotals by_column(2, 64);
    SignedTotals by_row(2, 96);
    for (size_t panel = 0; panel < 2; ++panel) {
      round_panel(values, panel, 0.3F, {straight, turned, by_column, by_row});
    }
    for (size_t i = 0; i < 96; ++i) {
      for (size_t j = 0; j < 64; ++j) {
        const auto expected = static_cast<int16_t>(
            std::clamp(std::nearbyint(values(i, j) * 0.3F), -32768.0F, 32767.0F));
        ASSERT_EQ(straight(i, j), expected);
        ASSERT_EQ(turned(j, i), expected);
        by_column(expected < 0 ? 1 : 0, j) -= std::abs(expected);
        by_row(expected < 0 ? 1 : 0, i) -= std::abs(expected);
      }
    }
    for (size_t i = 0; i < 96; ++i) {
      EXPECT_EQ(by_row(0, i) | by_row(1, i) | by_column(0, i % 64) | by_column(1, i % 64), 0);
    }
  });
}

}  // namespace
}  // namespace abstrata

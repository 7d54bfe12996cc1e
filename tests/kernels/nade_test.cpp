#include "kernels/floats/nade.h"

#include <array>
#include <cmath>
#include <numbers>

#include "support/inputs.h"
#include "support/instruction_sets.h"

namespace abstrata {
namespace {

struct RandomNade {
  static constexpr size_t units = 37;
  static constexpr size_t hidden = 64;

  RandomNade() {
    Random random(test_key(1));
    const auto draw = [&] { return static_cast<float>(0.3 * random.normal()); };
    for (size_t i = 0; i < units; ++i) {
      for (size_t h = 0; h < hidden; ++h) weights.inputs(i, h) = draw();
      for (size_t h = 0; h < hidden; ++h) weights.outputs(i, h) = draw();
      for (size_t k = 0; k <= i; ++k) weights.direct(i, k) = draw();
      base[i] = draw();
      means[i + 1] = 0.25;
    }
    for (size_t row = 0; row < bits.rows(); ++row) bits.set(row, 0, true);
  }

  /// From the definition.
  double log_probability(size_t row) const {
    const auto input = [&](size_t k) { return (bits(row, k) ? 1. : 0.) - means[k]; };
    std::vector<double> sums(hidden);
    double total = 0;
    for (size_t i = 0; i < units; ++i) {
      double x = base[i];
      for (size_t k = 0; k <= i; ++k) x += weights.direct(i, k) * input(k);
      for (size_t h = 0; h < hidden; ++h) {
        sums[h] += weights.inputs(i, h) * input(i);
        x += weights.outputs(i, h) * std::max(sums[h], 0.);
      }
      total -= std::log1p(std::exp(bits(row, i + 1) ? -x : x));
    }
    return total;
  }

  /// Of the log-likelihood, by a small change of one weight.
  double slope(float& weight) const {
    const float kept = weight;
    double difference = 0;
    for (const float sign : {-1.F, 1.F}) {
      weight = kept + sign * 0x1p-18F;
      for (size_t row = 0; row < bits.rows(); ++row) difference += sign * log_probability(row);
    }
    weight = kept;
    return difference * 0x1p17;
  }

  NadeWeights weights{units, hidden};
  std::vector<float> base = std::vector<float>(64);
  std::vector<float> means = std::vector<float>(64);
  BitMatrix bits = random_bits(64, units + 1, 0.4, 2);
};

TEST(Nade, CostsAndGradientsAreThoseOfTheDefinition) {
  RandomNade nade;
  on_each_instruction_set([&] {
    NadeBatch batch(nade.weights, 64);
    batch.load(nade.bits, nade.means);
    for (size_t panel = 0; panel < 2; ++panel) {
      std::array<double, panel_width> costs{};
      batch.predict(nade.weights, nade.base, panel);
      batch.write_costs(panel, costs);
      for (size_t i = 0; i < panel_width; ++i) {
        EXPECT_NEAR(costs[i], -nade.log_probability(32 * panel + i) / std::numbers::ln2, 2e-4);
      }
      batch.find_errors(panel);
    }
    NadeWeights gradient(RandomNade::units, RandomNade::hidden);
    for (size_t panel = 0; panel < 2; ++panel) {
      batch.add_hidden_gradient(nade.weights, panel, gradient);
      batch.add_direct_gradient(panel, gradient);
    }
    for (const auto& [i, k] : {std::pair<size_t, size_t>{0, 0}, {20, 17}, {36, 35}}) {
      EXPECT_NEAR(gradient.inputs(i, k), nade.slope(nade.weights.inputs(i, k)), 2e-3);
      EXPECT_NEAR(gradient.outputs(i, k), nade.slope(nade.weights.outputs(i, k)), 2e-3);
      EXPECT_NEAR(gradient.direct(i, k), nade.slope(nade.weights.direct(i, k)), 2e-3);
    }
    for (size_t i = 0; i < 40; ++i) {
      for (size_t k = i + 1; k < 40; ++k) ASSERT_EQ(gradient.direct(i, k), 0);
    }
  });
}

}  // namespace
}  // namespace abstrata

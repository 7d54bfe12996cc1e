#include <gtest/gtest.h>

#include <numeric>

#include "network/dense_rbm.h"
#include "network/trainer.h"

namespace abstrata {
namespace {

/// Weights, then visible biases, then hidden biases.
dense::Values parameters_of(const Rbm& rbm) {
  dense::Values values;
  for (const auto* part : {&rbm.weights.values, &rbm.visible_bias, &rbm.hidden_bias}) {
    values.insert(values.end(), part->begin(), part->end());
  }
  return values;
}

/// The means of v h, v and h, in that order, where v follows `law`.
dense::Values moments_under(const Rbm& rbm, const dense::Values& law) {
  dense::Values moments(parameters_of(rbm).size());
  for (size_t state = 0; state < law.size(); ++state) {
    const dense::Values v = dense::state_of(state, rbm.inputs());
    const dense::Values h = dense::hidden_probabilities(rbm, v);
    auto moment = moments.begin();
    for (const double input : v) {
      for (const double unit : h) *moment++ += law[state] * input * unit;
    }
    for (const double input : v) *moment++ += law[state] * input;
    for (const double unit : h) *moment++ += law[state] * unit;
  }
  return moments;
}

/// Expects one update at rate 1 on a huge batch, after `idle` at rate 0, to be the data's moments
/// less those under `chain_law`.
void expect_update(const Rbm& rbm, const BitMatrix& data, TrainingOptions options, size_t idle,
                   const dense::Values& chain_law) {
  options.batch = data.rows();
  TrainingState state(rbm, data, options, test_key(1));
  Trainer trainer(state, data, options);
  std::vector<size_t> rows(data.rows());
  std::iota(rows.begin(), rows.end(), 0);
  for (size_t update = 0; update < idle; ++update) trainer.update(rows, 0);
  trainer.update(rows, 1);

  const dense::Values before = parameters_of(rbm);
  const dense::Values after = parameters_of(state.rbm.plain());
  const dense::Values positive = moments_under(rbm, dense::frequencies(data));
  const dense::Values negative = moments_under(rbm, chain_law);
  for (size_t i = 0; i < before.size(); ++i) {
    EXPECT_NEAR(after[i] - before[i], positive[i] - negative[i], 4 * 0.5 / std::sqrt(data.rows()));
  }
}

TEST(Gradient, OfContrastiveDivergenceMatchesEnumeration) {
  const Rbm rbm = dense::random_rbm(5, 4, 1.5, 1);
  const BitMatrix data = dense::patterned_rows(200'000, 5, 1);
  for (const size_t steps : {1, 3}) {
    expect_update(rbm, data, {.steps = steps}, 0,
                  dense::JointStates(rbm).after_steps(dense::frequencies(data), steps));
  }
}

TEST(Gradient, OfPersistentChainsIsThatOfTheLikelihood) {
  const Rbm rbm = dense::random_rbm(5, 4, 1.0, 2);
  expect_update(rbm, dense::patterned_rows(50'000, 5, 2), {.persistent = true, .steps = 1}, 40,
                dense::JointStates(rbm).visible_law());
}

TEST(Gradient, CentredIsThatOfTheShiftedUnitsInUnshiftedParameters) {
  const size_t rows = 70;
  const size_t inputs = 37;
  const size_t units = 45;
  BatchSamples samples(rows, inputs, units);
  samples.visible = random_bits(2 * rows, inputs, 0.3, 3);
  const std::vector<float> input_means = column_means(random_bits(9, inputs, 0.3, 4));
  dense::Values unit_means(units);
  Random random(test_key(3));
  for (size_t row = 0; row < 2 * rows; ++row) {
    for (size_t j = 0; j < units; ++j) {
      samples.hidden(row, j) = (row < rows ? 1 : -1) * static_cast<int>(random.below(129));
      if (row < rows) unit_means[j] += samples.hidden(row, j) / 128.0 / rows;
    }
  }
  Rbm expected{Matrix<float>(inputs, units), std::vector<float>(inputs), std::vector<float>(units)};
  PanelledRbm found(expected);
  for (size_t row = 0; row < 2 * rows; ++row) {
    const double share = (row < rows ? 1.0 : -1.0) / rows;
    for (size_t i = 0; i < inputs; ++i) {
      const double v = dense::row_of(samples.visible, row)[i] - input_means[i];
      for (size_t j = 0; j < units; ++j) {
        const double h = std::abs(samples.hidden(row, j)) / 128.0 - unit_means[j];
        expected.weights(i, j) += share * v * h;
        expected.visible_bias[i] += share * v * (1.0 / units - h * unit_means[j]);
        expected.hidden_bias[j] += share * h * (1.0 / inputs - v * input_means[i]);
      }
    }
  }

  BatchGradient gradient(samples);
  gradient.centre(input_means);
  Panels<float> no_velocity;
  Panels<int16_t> workspace;
  for (size_t panel = 0; panel < 2; ++panel) {
    ascend_panel(gradient.weights(), {.rate = 1}, panel, found.weights, no_velocity, workspace);
  }
  found.visible_bias = gradient.visible_bias;
  found.hidden_bias.assign(gradient.hidden_bias.begin(), gradient.hidden_bias.begin() + units);
  EXPECT_THAT(parameters_of(found.plain()),
              testing::Pointwise(testing::DoubleNear(2e-5), parameters_of(expected)));
}

}  // namespace
}  // namespace abstrata

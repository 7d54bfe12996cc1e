#include <gtest/gtest.h>

#include <numeric>

#include "network/dense_rbm.h"
#include "network/learning/contrastive.h"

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
  ContrastiveState state(rbm, data, options, test_key(1));
  ContrastiveMethod method(state, data, options);
  std::vector<size_t> rows(data.rows());
  std::iota(rows.begin(), rows.end(), 0);
  for (size_t update = 0; update < idle; ++update) method.update(rows, 0);
  method.update(rows, 1);

  const dense::Values before = parameters_of(rbm);
  const dense::Values after = parameters_of(state.learner.rbm.plain());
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
  expect_update(rbm, dense::patterned_rows(50'000, 5, 2),
                {.method = TrainingMethod::pcd, .steps = 1}, 40,
                dense::JointStates(rbm).visible_law());
}

/// Training as the manual states it, in double precision, on samples that it is given.
struct NaiveLearner {
  void update(const BatchSamples& samples, const dense::Values& input_means,
              const TrainingOptions& options) {
    const size_t rows = samples.data_rows;
    const size_t inputs = samples.visible.columns();
    const size_t units = samples.hidden.columns();
    const auto probability = [&](size_t row, size_t j) {
      return std::abs(samples.hidden(row, j)) / 128.0;
    };
    dense::Values unit_means(units);
    for (size_t row = 0; row < rows && options.centred; ++row) {
      for (size_t j = 0; j < units; ++j) unit_means[j] += probability(row, j) / rows;
    }
    dense::Values gradient(values.size());
    for (size_t row = 0; row < 2 * rows; ++row) {
      const double share = (row < rows ? 1.0 : -1.0) / rows;
      for (size_t i = 0; i < inputs; ++i) {
        const double v = (samples.visible(row, i) ? 1 : 0) - input_means[i];
        for (size_t j = 0; j < units; ++j) {
          const double h = probability(row, j) - unit_means[j];
          gradient[i * units + j] += share * v * h;
          gradient[inputs * units + i] += share * v * (1.0 / units - h * unit_means[j]);
          gradient[inputs * (units + 1) + j] += share * h * (1.0 / inputs - v * input_means[i]);
        }
      }
    }
    for (size_t k = 0; k < values.size(); ++k) {
      const double decay = k < inputs * units ? options.weight_decay : 0;
      velocity[k] =
          options.momentum * velocity[k] + options.rate * (gradient[k] - decay * values[k]);
      values[k] += velocity[k];
    }
  }

  dense::Values values;
  dense::Values velocity = dense::Values(values.size());
};

TEST(Gradient, MomentumDecayAndCentringFollowANaiveTwin) {
  const BitMatrix data = dense::patterned_rows(70, 37, 3);
  const Rbm start = dense::random_rbm(37, 45, 0.3, 3);
  const std::vector<size_t> rows = Random(test_key(3)).permutation(data.rows());
  for (size_t choice = 0; choice < 16; ++choice) {
    const TrainingOptions options{
        .method = (choice & 1) != 0 ? TrainingMethod::pcd : TrainingMethod::cd,
        .steps = 2,
        .batch = data.rows(),
        .rate = 0.1,
        .momentum = (choice & 2) != 0 ? 0.7 : 0,
        .weight_decay = (choice & 4) != 0 ? 0.05 : 0,
        .centred = (choice & 8) != 0};
    const std::vector<float> means = options.centred ? column_means(data) : std::vector(37, 0.0F);
    ContrastiveState state(start, data, options, test_key(4));
    ContrastiveMethod method(state, data, options);
    NaiveLearner twin{parameters_of(start)};
    for (size_t update = 0; update < 6; ++update) {
      // A copy of the state draws the very samples that the next update will.
      ContrastiveState copy = state;
      ChainsFromData from_data(options.steps);
      PersistentChains persistent(copy.persistent, options.steps);
      ModelSampler& sampler =
          (choice & 1) != 0 ? static_cast<ModelSampler&>(persistent) : from_data;
      Trainer ahead(copy.learner, data, sampler, {copy.streams}, 1);
      twin.update(ahead.sample(rows), {means.begin(), means.end()}, options);
      method.update(rows, options.rate);
    }
    EXPECT_THAT(parameters_of(state.learner.rbm.plain()),
                testing::Pointwise(testing::DoubleNear(2e-5), twin.values))
        << "choice " << choice;
  }
}

}  // namespace
}  // namespace abstrata

#include "network/learning/tempered.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "network/cost.h"
#include "network/dense_rbm.h"
#include "network/likelihood.h"
#include "network/training.h"
#include "support/instruction_sets.h"
#include "support/interruptions.h"
#include "system/threads.h"

namespace abstrata {
namespace {

TrainedLayer tempered_layer(const TrainingRows& rows, size_t units, size_t epochs,
                            Checkpoint& checkpoint, uint64_t seed = 1) {
  TrainingOptions options = tempered_options(rows.train.rows(), rows.train.columns(), units);
  options.epochs = epochs;
  return train_layer(initial_rbm(rows.train, units, test_key(seed).with("start")), rows, options,
                     test_key(seed), checkpoint);
}

TEST(Population, ScoresRowsAsTheFloatWeightsDo) {
  const Rbm rbm = dense::random_rbm(300, 70, 0.2, 1);
  const BitMatrix rows = random_bits(130, 300, 0.3, 1);
  const std::vector<double> found = log_weights(RoundedRbm(rbm), rows);
  Checkpoint never;
  for (size_t row = 0; row < rows.rows(); ++row) {
    const BitMatrix one = select_rows(rows, std::vector{row});
    EXPECT_NEAR(found[row], mean_log_weight(rbm, one, never), 0.15);
  }
  expect_same_on_each_instruction_set([&] { return log_weights(RoundedRbm(rbm), rows); });
}

TEST(Population, CarriesTheWeightsOfModesThatNoChainCrosses) {
  const dense::TwoModes planted(60, 0.2);
  Population population(std::vector<float>(60), 4, 4096, test_key(2));
  Checkpoint never;
  population.anneal(PanelledRbm(planted.rbm), 0.1, 3, never);
  Random random(test_key(3));
  const BitMatrix drawn = select_rows(population.states(), population.draw(4096, random));
  EXPECT_NEAR(dense::TwoModes::share_on(drawn), 0.2, 0.03);
  EXPECT_NEAR(population.log_z(), exact_log_z(planted.rbm, never), 0.1);
}

/// The centred, whitened row that `Whitening` describes.
dense::Values whitened_row(const Whitening& side, dense::Values row) {
  for (size_t i = 0; i < row.size(); ++i) row[i] -= side.mean[i];
  dense::Values result = row;
  for (size_t k = 0; k < side.cuts.size(); ++k) {
    const double along = std::inner_product(row.begin(), row.end(), &side.directions(k, 0), 0.0);
    for (size_t i = 0; i < row.size(); ++i)
      result[i] -= side.cuts[k] * along * side.directions(k, i);
  }
  return result;
}

TEST(Metric, GivesTheDirectionOfANaiveTwinForMoreChainsThanRows) {
  const size_t inputs = 37;
  const size_t units = 45;
  const size_t rows = 100;
  const size_t chains = 170;
  const BitMatrix data = dense::patterned_rows(rows, inputs, 3);
  Learner learner(dense::random_rbm(inputs, units, 1.5, 3), false);
  Metric metric(data, units, test_key(1));
  for (uint64_t fit = 0; fit < 5; ++fit) metric.refit(RoundedRbm(learner.rbm), data, test_key(fit));
  ASSERT_GT(std::min(metric.visible.cuts[0], metric.hidden.cuts[0]), 0.25);
  std::vector<RandomLanes> streams = chain_streams(rows + chains, test_key(3));
  BitMatrix states = random_bits(chains, inputs, 0.5, 4);
  PersistentChains sampler(states, 1);
  Trainer trainer(learner, data, sampler,
                  {std::span(streams).first(rows), std::span(streams).last(chains)}, 1);
  const BatchSamples& samples = trainer.sample(Random(test_key(5)).permutation(rows));

  Rbm expected = learner.rbm.plain();
  for (size_t row = 0; row < rows + chains; ++row) {
    dense::Values h(units);
    for (size_t j = 0; j < units; ++j) h[j] = std::abs(samples.hidden(row, j)) / 128.0;
    const dense::Values x = whitened_row(metric.visible, dense::row_of(samples.visible, row));
    const dense::Values y = whitened_row(metric.hidden, h);
    const double share = row < rows ? 1.0 / rows : -1.0 / chains;
    for (size_t i = 0; i < inputs; ++i) {
      for (size_t j = 0; j < units; ++j) {
        expected.weights(i, j) += share * x[i] * y[j];
        expected.visible_bias[i] +=
            share * x[i] * (metric.hidden.level / units - y[j] * metric.hidden.mean[j]);
        expected.hidden_bias[j] +=
            share * y[j] * (metric.visible.level / inputs - x[i] * metric.visible.mean[i]);
      }
    }
  }
  WhitenedGradient gradient(metric);
  trainer.ascend(gradient.direction(samples), {.rate = 1});
  // Each of 270 terms is rounded to 1/12800, and a bias sums some six times that.
  const Rbm found = learner.rbm.plain();
  EXPECT_THAT(found.weights.values,
              testing::Pointwise(testing::FloatNear(1.5e-3), expected.weights.values));
  EXPECT_THAT(found.visible_bias,
              testing::Pointwise(testing::FloatNear(1e-4), expected.visible_bias));
  EXPECT_THAT(found.hidden_bias,
              testing::Pointwise(testing::FloatNear(5e-3), expected.hidden_bias));
}

TEST(Tempered, GivesUnequalClustersTheirWeightsAndKnowsItsLikelihood) {
  const std::vector<size_t> sizes{1000, 600, 300, 100};
  const BitMatrix centres = random_bits(sizes.size(), 80, 0.5, 1);
  const auto noisy_copies = [&](uint64_t seed) {
    BitMatrix rows = random_bits(2000, 80, 0.1, seed);
    for (size_t cluster = 0, row = 0; cluster < sizes.size(); ++cluster) {
      for (size_t n = 0; n < sizes[cluster]; ++n, ++row) {
        for (size_t word = 0; word < 2; ++word) rows.row(row)[word] ^= centres.row(cluster)[word];
      }
    }
    return rows;
  };
  const BitMatrix data = noisy_copies(2);
  const BitMatrix test = noisy_copies(3);
  for (uint64_t seed = 1; seed <= 2; ++seed) {
    Checkpoint never;
    const TrainedLayer layer = tempered_layer({data, &test}, 12, 250, never, seed);
    const dense::Values shares = dense::cluster_shares(layer.rbm, centres);
    for (size_t c = 0; c < sizes.size(); ++c) EXPECT_NEAR(shares[c], sizes[c] / 2000.0, 0.05);
    const double log_z = exact_log_z(layer.rbm, never);
    const double exact = mean_log_weight(layer.rbm, test, never) - log_z;
    EXPECT_NEAR(layer.likelihood.log_z.back(), log_z, 0.3);
    EXPECT_NEAR(layer.likelihood.test.back(), exact, 0.3);
    // The source's own is -1.14 for the cluster and -26.0 for the flips. Independent columns: -46.
    EXPECT_GT(exact, -27.7);
  }
}

TEST(Tempered, AShorterTrainingOrOneWithoutTestRowsFollowsTheSamePath) {
  const BitMatrix data = dense::patterned_rows(300, 20, 1);
  Checkpoint never;
  const LikelihoodCurve longer = tempered_layer({data, &data}, 5, 16, never).likelihood;
  const LikelihoodCurve shorter = tempered_layer(data, 5, 14, never).likelihood;
  EXPECT_EQ(shorter.log_z, std::vector(longer.log_z.begin(), longer.log_z.end() - 1));
}

TEST(Tempered, GivesTheSameBitsOnAnyThreadsAndInstructionSet) {
  const BitMatrix data = dense::patterned_rows(390, 400, 2);
  TrainingOptions options = tempered_options(390, 400, 333);
  options.epochs = 1;
  options.weight_decay = 0.1;  // So that it is applied on the way.
  ASSERT_GE(most_training_threads({390, 400, 333}, options), 3);
  Checkpoint never;
  const auto train = [&] {
    return train_layer(initial_rbm(data, 333, test_key(1)), data, options, test_key(2), never);
  };
  set_thread_count(3);
  const TrainedLayer on_three = train();
  set_thread_count(1);
  EXPECT_TRUE(train() == on_three);
  const BitMatrix small = dense::patterned_rows(150, 40, 2);
  expect_same_on_each_instruction_set([&] { return tempered_layer(small, 35, 2, never); });
}

TEST(Tempered, GivesTheSameBitsWhenInterrupted) {
  const BitMatrix data = dense::patterned_rows(300, 40, 3);
  const auto compute = [&](Checkpoint& checkpoint) {
    return tempered_layer({data, &data}, 9, 12, checkpoint);
  };
  Checkpoint never;
  size_t stops = 0;
  EXPECT_TRUE(run_interrupted(1, stops, compute) == compute(never));
  EXPECT_GT(stops, 12 * 3 + 2);
}

RC_GTEST_PROP(Tempered, KeepsCountOfZAtAnyShape, (bool constant)) {
  const auto size = [](int most) { return *rc::gen::resize(100, rc::gen::inRange(1, most)); };
  const BitMatrix data = random_bits(size(6) * size(6), size(7), constant ? 0 : 0.3, 7);
  Checkpoint never;
  const TrainedLayer layer = tempered_layer(data, size(5), size(4) - 1, never);
  RC_ASSERT(std::abs(layer.likelihood.log_z.back() - exact_log_z(layer.rbm, never)) < 0.1);
}

}  // namespace
}  // namespace abstrata

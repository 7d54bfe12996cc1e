#include "network/training.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "data/reader.h"
#include "network/dense_rbm.h"
#include "network/likelihood.h"
#include "network/sampling/chains.h"
#include "support/instruction_sets.h"
#include "support/interruptions.h"
#include "system/threads.h"

namespace abstrata {
namespace {

TrainedLayer trained(const BitMatrix& data, size_t units, const TrainingOptions& options,
                     uint64_t seed = 1) {
  Checkpoint never;
  return train_layer(initial_rbm(data, units, test_key(seed).with("start")), data, options,
                     test_key(seed), never);
}

TrainingMethod contrastive_method(bool persistent) {
  return persistent ? TrainingMethod::pcd : TrainingMethod::cd;
}

double exact_log_likelihood(const Rbm& rbm, const BitMatrix& rows) {
  Checkpoint never;
  return mean_log_weight(rbm, rows, never) - exact_log_z(rbm, never);
}

bool is_finite(const Rbm& rbm) {
  const auto finite = [](const std::vector<float>& values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
  };
  return finite(rbm.weights.values) && finite(rbm.visible_bias) && finite(rbm.hidden_bias);
}

const TrainingOptions every_option{TrainingMethod::pcd, 5, 50, 2, 0.05, 0.01, 0.5, 1e-3, true};

TEST(Training, ReachesTheReferenceLikelihoodsOnMnist) {
  REQUIRE_TEST_DATA();
  const BitMatrix train = read_bits(test_data("mnist/train-images-idx3-ubyte.gz"));
  const BitMatrix test = read_bits(test_data("mnist/t10k-images-idx3-ubyte.gz"));
  // The references come from a dense float32 implementation. One seed varies by 0.5.
  constexpr size_t seeds = 4;
  for (const auto& [persistent, reference] : {std::pair(false, -155.0), std::pair(true, -152.6)}) {
    double mean = 0;
    for (size_t seed = 1; seed <= seeds; ++seed) {
      const Rbm rbm =
          trained(train, 16, {.method = contrastive_method(persistent), .epochs = 10}, seed).rbm;
      mean += exact_log_likelihood(rbm, test) / seeds;
    }
    RecordProperty(persistent ? "pcd" : "cd", std::to_string(mean));
    EXPECT_NEAR(mean, reference, 3 * 0.5 / std::sqrt(seeds));
  }
}

TEST(Training, PersistentChainsComeCloseToTheTrueLaw) {
  // Three equally likely patterns, and a tenth of the bits flipped. Independent columns are 8 nats
  // below the best.
  const double best = -std::log(3) + 40 * (0.1 * std::log(0.1) + 0.9 * std::log(0.9));
  const BitMatrix data = dense::patterned_rows(3000, 40, 1);
  const TrainedLayer layer =
      trained(data, 6, {.method = TrainingMethod::pcd, .epochs = 100, .rate = 0.02});
  EXPECT_NEAR(exact_log_likelihood(layer.rbm, data), best, 0.3);
  EXPECT_LT(layer.curve.reconstruction.back(), 0.6 * layer.curve.reconstruction.front());
}

TEST(Training, AFallingRateAddsUpToItsMean) {
  // The first input is always on in the data, and never in the chains: its gradient stays 1.
  const BitMatrix data = random_bits(10, 1, 1, 1);
  const Rbm start{Matrix<float>(1, 1), {-100}, {-100}};
  Checkpoint never;
  const TrainingOptions options{.batch = 1, .epochs = 10, .rate = 0.3, .final_rate = 0.1};
  EXPECT_NEAR(train_layer(start, data, options, test_key(1), never).rbm.visible_bias[0],
              -100 + 100 * 0.201, 1e-3);
}

TEST(Training, GivesTheSameBitsOnAnyThreadsAndInstructionSet) {
  const BitMatrix data = dense::patterned_rows(205, 530, 2);
  for (const TrainingOptions& options : {TrainingOptions{.epochs = 1}, every_option}) {
    set_thread_count(1);
    const TrainedLayer expected = trained(data, 333, options);
    on_each_instruction_set([&] { EXPECT_TRUE(trained(data, 333, options) == expected); });
    for (const size_t threads : {2, 3}) {
      set_thread_count(threads);
      EXPECT_TRUE(trained(data, 333, options) == expected) << threads << " threads";
    }
  }
  set_thread_count(1);
  expect_same_on_each_instruction_set([&] { return trained(data, 21, every_option); });
}

TEST(Training, GivesTheSameBitsWhenInterrupted) {
  const BitMatrix data = dense::patterned_rows(4200, 270, 3);
  TrainingOptions options = every_option;
  options.batch = 400;
  options.rate = 0.5;  // So that the scale of the rounding changes on the way.
  const auto compute = [&](Checkpoint& checkpoint) {
    return train_layer(initial_rbm(data, 9, test_key(3)), data, options, test_key(4), checkpoint);
  };
  Checkpoint never;
  size_t stops = 0;
  const TrainedLayer whole = compute(never);
  EXPECT_TRUE(run_interrupted(1, stops, compute) == whole);
  EXPECT_EQ(stops, 2 * 11 + 2);
  EXPECT_GT(whole.weight_step, 2 * FieldScale().step());
}

TEST(Training, SeedsChainsAndStepsNeverShareRandomNumbers) {
  // With no weights or biases, the states are the random bits themselves.
  const RoundedRbm model(
      Rbm{Matrix<float>(128, 128), std::vector<float>(128), std::vector<float>(128)});
  std::set<uint64_t> words;
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    std::vector<RandomLanes> streams = chain_streams(64, test_key(seed));
    Chains chains(model, streams);
    for (int step = 0; step < 20; ++step) {
      chains.gibbs(1);
      words.insert(chains.visible.words().begin(), chains.visible.words().end());
      words.insert(chains.hidden.words().begin(), chains.hidden.words().end());
    }
  }
  EXPECT_EQ(words.size(), 5 * 64 * 20 * 4);
}

TEST(Training, LearnsConstantColumnsWithFiniteBiases) {
  BitMatrix data = dense::patterned_rows(200, 10, 5);
  for (size_t row = 0; row < data.rows(); ++row) {
    data.set(row, 0, false);
    data.set(row, 1, true);
  }
  const Rbm rbm = trained(data, 4, {.epochs = 50, .rate = 0.1}).rbm;
  ASSERT_TRUE(is_finite(rbm));
  const dense::Values law = dense::JointStates(rbm).visible_law();
  double as_in_data = 0;
  for (size_t state = 2; state < law.size(); state += 4) as_in_data += law[state];
  EXPECT_GT(as_in_data, 0.999);
}

TEST(Training, ALastBatchUnderHalfABatchStepsByItsShareOfOne) {
  const Rbm start{Matrix<float>(1, 1), {-50}, {-50}};
  for (const auto& [rows, steps] : {std::pair(3, 1.0), {9, 1.125}, {11, 1.375}, {12, 2}, {15, 2}}) {
    for (const bool persistent : {false, true}) {
      Checkpoint never;
      const TrainingOptions options{
          .method = contrastive_method(persistent), .batch = 8, .epochs = 1, .rate = 0.25};
      const Rbm rbm =
          train_layer(start, random_bits(rows, 1, 1, 1), options, test_key(1), never).rbm;
      EXPECT_EQ(rbm.visible_bias[0], -50 + 0.25 * steps) << rows << " rows";
    }
  }
}

TEST(Training, TakesOneRowAndOneUnit) {
  const BitMatrix data = random_bits(1, 7, 0.5, 6);
  const TrainedLayer layer = trained(data, 1, {.epochs = 20});
  EXPECT_NEAR(exact_log_likelihood(layer.rbm, data), 0, 0.01);
  EXPECT_EQ(layer.response.states.rows(), 1);
}

RC_GTEST_PROP(Training, StaysFiniteAndWithinItsColumnsAtAnyShape, (bool persistent, bool centred)) {
  const auto size = [](int most) { return *rc::gen::resize(100, rc::gen::inRange(1, most)); };
  const BitMatrix data = random_bits(size(40), size(300), 0.3, 7);
  const size_t batch = size(50);
  const TrainedLayer layer = trained(
      data, size(140), {contrastive_method(persistent), 2, batch, 2, 0.1, {}, 0, 0, centred});
  RC_ASSERT(is_finite(layer.rbm));
  const BitMatrix& states = layer.response.states;
  RC_ASSERT(transposed(transposed(states)) == states);
}

TEST(Training, AHugeRateGivesFiniteNumbersOrAClearError) {
  const BitMatrix data = dense::patterned_rows(200, 300, 8);
  EXPECT_TRUE(is_finite(trained(data, 20, {.epochs = 5, .rate = 2}).rbm));
  for (const double rate : {1e3, 1e30}) {
    const auto train = [&] { trained(data, 20, {.epochs = 5, .rate = rate}); };
    EXPECT_THAT(train, testing::ThrowsMessage<std::runtime_error>(
                           testing::HasSubstr("Lower training.rate")));
  }
}

}  // namespace
}  // namespace abstrata

#include "network/likelihood.h"

#include <gtest/gtest.h>

#include "data/reader.h"
#include "network/dense_rbm.h"
#include "network/sampling/annealing.h"
#include "network/sampling/equilibrium.h"
#include "network/training.h"
#include "support/interruptions.h"
#include "system/threads.h"

namespace abstrata {
namespace {

void expect_annealing_to_match_exact(const Rbm& rbm, const BitMatrix& data,
                                     const AnnealingOptions& options, double largest_error) {
  Checkpoint never;
  const double exact = exact_log_z(rbm, never);
  for (const Annealing direction : {Annealing::forward, Annealing::reverse}) {
    const Estimate found = annealed_log_z(rbm, data, direction, options, test_key(1), never);
    EXPECT_NEAR(found.value, exact, 3 * found.error);
    EXPECT_LT(found.error, largest_error);
  }
}

TEST(Likelihood, MatchesEnumerationOfAllJointStates) {
  for (const Rbm& rbm : {dense::random_rbm(10, 3, 1, 1), dense::random_rbm(4, 9, 20, 2),
                         dense::random_rbm(1, 1, 1, 3)}) {
    const dense::JointStates exact(rbm);
    const BitMatrix rows = random_bits(1001, rbm.inputs(), 0.4, 1);
    double mean = 0;
    for (const uint64_t state : rows.words()) mean += std::log(exact.visible[state]) / rows.rows();
    Checkpoint never;
    EXPECT_NEAR(exact_log_z(rbm, never), std::log(exact.z), 1e-6 * (1 + std::log(exact.z)));
    EXPECT_NEAR(mean_log_weight(rbm, rows, never), mean, 1e-6 * (1 + std::abs(mean)));
  }
}

TEST(Likelihood, OfThousandsOfFreeUnitsIsTheClosedForm) {
  const Rbm rbm{Matrix<float>(3, 5001), std::vector<float>(3), std::vector<float>(5001)};
  Checkpoint never;
  EXPECT_NEAR(exact_log_z(rbm, never), 5004 * std::log(2), 1e-6);
}

TEST(Annealing, AgreesWithTheExactSumOnATrainedMnistModel) {
  REQUIRE_TEST_DATA();
  const BitMatrix data = read_bits(test_data("mnist/train-images-idx3-ubyte.gz"));
  Checkpoint never;
  const Rbm rbm = train_layer(initial_rbm(data, 20, test_key(1)), data,
                              {.method = TrainingMethod::pcd, .epochs = 5}, test_key(2), never)
                      .rbm;
  expect_annealing_to_match_exact(rbm, data, {}, 0.1);
}

TEST(Annealing, AgreesWithTheExactSumToAHundredthOnASmallModel) {
  expect_annealing_to_match_exact(dense::random_rbm(45, 12, 0.4, 4), random_bits(50, 45, 0.4, 4),
                                  {1000, 2000}, 0.01);
}

TEST(Annealing, ItsIntervalHoldsTheExactValueOrIsFlagged) {
  size_t trusted = 0;
  size_t missed = 0;
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    const Rbm rbm = dense::random_rbm(40, 10, 0.5, seed);
    Checkpoint never;
    const double exact = exact_log_z(rbm, never);
    const BitMatrix data = draw_equilibrium(rbm, {}, 100, 0, test_key(seed), never).visible;
    for (const size_t steps : {1, 10, 100, 400}) {
      const auto anneal = [&](Annealing direction) {
        return annealed_log_z(rbm, data, direction, {128, steps}, test_key(seed).with(steps),
                              never);
      };
      const Estimate forward = anneal(Annealing::forward);
      const LogZInterval interval = log_z_interval(forward, anneal(Annealing::reverse));
      EXPECT_TRUE(interval.trusted() || steps < 100);
      if (!interval.trusted()) continue;
      ++trusted;
      missed +=
          exact < forward.value - interval.below || exact > forward.value + interval.above ? 1 : 0;
      EXPECT_NEAR(forward.value, exact, 1);
    }
  }
  EXPECT_LT(trusted, 80);
  EXPECT_LE(missed, 0.05 * trusted + 3 * std::sqrt(0.05 * trusted));
}

TEST(Likelihood, HintonsBoundIsTightForAMirroredLayerAndElseBelowTheNetworks) {
  const Rbm bottom = dense::random_rbm(5, 3, 1, 5);
  const BitMatrix rows = random_bits(40'000, 5, 0.4, 1);
  Checkpoint never;
  const BitMatrix states = pass_up(RoundedRbm(bottom), rows, test_key(1), never).states;
  const auto bound = [&](const Rbm& top) {
    return stacking_term(bottom, rows, states) + mean_log_weight(top, states, never) -
           exact_log_z(top, never);
  };
  EXPECT_NEAR(bound(mirrored(bottom)),
              mean_log_weight(bottom, rows, never) - exact_log_z(bottom, never), 1e-5);

  const Rbm top = dense::random_rbm(3, 2, 1, 6);
  const dense::JointStates joint(bottom);
  const dense::Values prior = dense::JointStates(top).visible_law();
  const dense::Values shares = dense::frequencies(rows);
  double expected = 0;
  double truth = 0;
  for (size_t v = 0; v < 32; ++v) {
    double p = 0;
    for (size_t h = 0; h < 8; ++h) {
      const double both = prior[h] * joint.weights(v, h) / joint.hidden[h];
      const double q = joint.weights(v, h) / joint.visible[v];
      expected += shares[v] * q * std::log(both / q);
      p += both;
    }
    truth += shares[v] * std::log(p);
  }
  EXPECT_NEAR(bound(top), expected, 4 * 2 / std::sqrt(40'000));
  EXPECT_LT(bound(top), truth);
}

TEST(Likelihood, GivesTheSameBitsWhenInterruptedAndOnTwoThreads) {
  const Rbm rbm = dense::random_rbm(300, 15, 0.2, 5);
  const BitMatrix data = random_bits(20, 300, 0.4, 5);
  const auto check = [](const auto& compute) {
    Checkpoint never;
    set_thread_count(2);
    const auto expected = compute(never);
    set_thread_count(1);
    size_t stops = 0;
    EXPECT_TRUE(run_interrupted(1, stops, compute) == expected);
    EXPECT_GE(stops, 3);
  };
  check([&](Checkpoint& checkpoint) { return exact_log_z(rbm, checkpoint); });
  for (const Annealing direction : {Annealing::forward, Annealing::reverse}) {
    check([&](Checkpoint& checkpoint) {
      return annealed_log_z(rbm, data, direction, {130, 1200}, test_key(5), checkpoint);
    });
  }
}

}  // namespace
}  // namespace abstrata

#include "network/likelihood.h"

#include <gtest/gtest.h>

#include "data/reader.h"
#include "network/annealing.h"
#include "network/dense_rbm.h"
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

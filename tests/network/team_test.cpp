#include <gtest/gtest.h>

#include "network/cost.h"
#include "network/dense_rbm.h"
#include "network/learning/contrastive.h"
#include "system/threads.h"

namespace abstrata {
namespace {

TEST(Team, GivesUpThreadsOnlyWhileTheyWaitForEachOther) {
  CoreContention contention(2);
  const auto updates_alone = [&](size_t updates, double threaded_seconds) {
    size_t alone = 0;
    for (size_t update = 0; update < updates; ++update) {
      alone += contention.high() ? 1 : 0;
      contention.record(contention.high() ? 1e-3 : threaded_seconds, 5e-4);
    }
    return alone;
  };
  EXPECT_EQ(updates_alone(10'000, 6e-4), 0);
  EXPECT_GT(updates_alone(10'000, 2e-2), 9'900);
  EXPECT_LT(updates_alone(10'000, 6e-4), 2'100);
  EXPECT_FALSE(contention.high());
}

TEST(Team, ChangingBetweenOneThreadAndSeveralChangesNoBit) {
  const BitMatrix data = dense::patterned_rows(64, 530, 1);
  const TrainingOptions options{.method = TrainingMethod::pcd, .rate = 0.5, .momentum = 0.5};
  const std::vector<size_t> rows = Random(test_key(1)).permutation(64);
  const auto train_on = [&](size_t threads) {
    set_thread_count(threads);
    ContrastiveState state(initial_rbm(data, 333, test_key(2)), data, options, test_key(3));
    ContrastiveMethod method(state, data, options);
    for (size_t update = 0; update < 12; ++update) {
      // A batch of two leaves the third thread without a chain.
      set_thread_count(update % 4 >= 2 ? 1 : threads);
      method.update(std::span(rows).first(update == 4 ? 2 : 64), options.rate);
    }
    return state.learner.rbm.plain();
  };
  ASSERT_GE(most_training_threads({64, 530, 333}, options), 3);
  const Rbm on_three = train_on(3);
  EXPECT_TRUE(train_on(1) == on_three);
}

}  // namespace
}  // namespace abstrata

#include "network/crowding.h"

#include <gtest/gtest.h>

#include "network/dense_rbm.h"
#include "network/trainer.h"
#include "system/threads.h"

namespace abstrata {
namespace {

TEST(Crowding, GivesUpThreadsOnlyWhileTheyWaitForEachOther) {
  Crowding crowding(2);
  const auto updates_alone = [&](size_t updates, double threaded_seconds) {
    size_t alone = 0;
    for (size_t update = 0; update < updates; ++update) {
      alone += crowding.crowded() ? 1 : 0;
      crowding.record(crowding.crowded() ? 1e-3 : threaded_seconds, 5e-4);
    }
    return alone;
  };
  EXPECT_EQ(updates_alone(10'000, 6e-4), 0);
  EXPECT_GT(updates_alone(10'000, 2e-2), 9'900);
  EXPECT_LT(updates_alone(10'000, 6e-4), 2'100);
  EXPECT_FALSE(crowding.crowded());
}

TEST(Crowding, ChangingBetweenOneThreadAndSeveralChangesNoBit) {
  const BitMatrix data = dense::patterned_rows(64, 530, 1);
  const TrainingOptions options{.persistent = true, .rate = 0.5, .momentum = 0.5};
  const std::vector<size_t> rows = Random(test_key(1)).permutation(64);
  const auto train_on = [&](size_t threads) {
    set_thread_count(threads);
    TrainingState state(initial_rbm(data, 333, test_key(2)), data, options, test_key(3));
    Trainer trainer(state, data, options);
    EXPECT_EQ(trainer.threads(), threads);
    for (size_t update = 0; update < 12; ++update) {
      // A batch of two leaves the third thread without a chain.
      trainer.update(std::span(rows).first(update == 4 ? 2 : 64), options.rate, update % 4 >= 2);
    }
    return state.rbm.plain();
  };
  const Rbm on_three = train_on(3);
  EXPECT_TRUE(train_on(1) == on_three);
}

}  // namespace
}  // namespace abstrata

#include "schedule/task_queue.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "support/inputs.h"

namespace abstrata {
namespace {

std::vector<GraphTask> random_graph(size_t size, Random& random) {
  std::vector<GraphTask> graph(size);
  for (size_t task = 0; task < size; ++task) {
    graph[task] = {random.subset(task, random.below(3)), random.uniform(), random.bernoulli(0.2)};
  }
  return graph;
}

TEST(TaskQueue, StartsTheLongestChainFirstNotTheLongestTask) {
  TaskQueue queue({{{}, 5}, {{}, 1}, {{1}, 10}});
  EXPECT_EQ(queue.longest_chain(), 11);
  EXPECT_EQ(queue.take(0), 1U);
  EXPECT_EQ(queue.take(0), 0U);
  EXPECT_EQ(queue.take(0), std::nullopt);
}

TEST(TaskQueue, BriefTasksGoFirstUpToAHundredthOfTheLongestChain) {
  TaskQueue queue({{{}, 100}, {{}, 0.7}, {{}, 0.4}});
  EXPECT_EQ(queue.take(0), 2U);
  EXPECT_EQ(queue.take(0), 0U);
  EXPECT_EQ(queue.take(0), 1U);
}

RC_GTEST_PROP(TaskQueue, RunsExactlyTheMissingTasksWhoseNeedsSucceed, (uint8_t size)) {
  Random random(test_key(size));
  const std::vector<GraphTask> graph = random_graph(size, random);
  const auto fails = [](size_t task) { return task % 7 == 3; };
  std::vector<bool> done(size);
  std::vector<int> runs(size);
  for (size_t task = 0; task < size; ++task) done[task] = graph[task].done;
  const auto needs_met = [&](size_t task) {
    return std::ranges::all_of(graph[task].needs, [&](size_t need) -> bool { return done[need]; });
  };

  TaskQueue queue(graph);
  while (const auto task = queue.take(0)) {
    RC_ASSERT(needs_met(*task));
    ++runs[*task];
    done[*task] = !fails(*task);
    queue.finish(*task, fails(*task) ? TaskOutcome::failed : TaskOutcome::done, 0);
  }
  for (size_t task = 0; task < size; ++task) {
    RC_ASSERT(runs[task] == (!graph[task].done && needs_met(task) ? 1 : 0));
  }
  const TaskTally tally = queue.tally();
  RC_ASSERT(tally.done + tally.failed + tally.blocked == tally.total);
}

RC_GTEST_PROP(TaskQueue, SchedulesWithinGrahamsBounds, (uint8_t size)) {
  Random random(test_key(size));
  const std::vector<GraphTask> graph = random_graph(size, random);
  const TaskQueue queue(graph);
  const double seconds = simulate_schedule(graph, 4);
  RC_ASSERT(seconds >= std::max(queue.longest_chain(), queue.work_left() / 4) - 1e-9);
  RC_ASSERT(seconds <= queue.longest_chain() + queue.work_left() / 4 + 1e-9);
}

TEST(TaskQueue, TimeLeftFollowsTheMeasuredPace) {
  TaskQueue queue({{{}, 100}, {{0}, 100}});
  queue.finish(queue.take(0).value(), TaskOutcome::done, 300);
  queue.take(300);
  EXPECT_NEAR(queue.seconds_left(8, 400), 200, 3);
}

TEST(TaskQueue, ATaskPastItsEstimateStillHasTimeLeft) {
  TaskQueue queue({{{}, 10}});
  queue.take(0);
  for (const double now : {9.9, 10.0, 11.0, 1000.0}) {
    EXPECT_GE(queue.seconds_left(1, now), now / 10 - 1e-9);
    EXPECT_LE(queue.seconds_left(1, now), now);
  }
}

}  // namespace
}  // namespace abstrata

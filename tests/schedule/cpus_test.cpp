#include "schedule/cpus.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace abstrata {
namespace {

std::vector<size_t> thread_counts(const std::vector<CpuSet>& ranks) {
  std::vector<size_t> counts;
  for (size_t rank = 0; rank < ranks.size(); ++rank) {
    counts.push_back(fair_thread_count(ranks, rank));
  }
  return counts;
}

TEST(Cpus, UnboundRanksShareTheirOwnNode) {
  const std::vector<int> five{0, 1, 2, 3, 4};
  EXPECT_THAT(thread_counts({{"a", five}, {"b", five}, {"a", five}}),
              testing::ElementsAre(3, 5, 2));
}

TEST(Cpus, BoundRanksKeepWhatTheyWereGiven) {
  EXPECT_THAT(thread_counts({{"a", {0, 1, 2}}, {"a", {3}}}), testing::ElementsAre(3, 1));
}

TEST(Cpus, MoreRanksThanCpusGetOneThreadEach) {
  EXPECT_THAT(thread_counts({{"a", {0}}, {"a", {0}}}), testing::ElementsAre(1, 1));
}

}  // namespace
}  // namespace abstrata

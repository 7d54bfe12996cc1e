#include "core/random.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "support/inputs.h"

namespace abstrata {
namespace {

TEST(Random, NormalDrawsHaveTheMomentsOfTheNormalLaw) {
  constexpr double draws = 200'000;
  Random random(test_key(1));
  std::array<double, 5> moments{};
  for (int i = 0; i < draws; ++i) {
    const double x = random.normal();
    for (const int power : {1, 2, 4}) moments[power] += std::pow(x, power) / draws;
  }
  EXPECT_NEAR(moments[1], 0, 4 * std::sqrt(1 / draws));
  EXPECT_NEAR(moments[2], 1, 4 * std::sqrt(2 / draws));
  EXPECT_NEAR(moments[4], 3, 4 * std::sqrt(96 / draws));
}

TEST(Random, EveryPermutationAndSubsetIsEquallyLikely) {
  constexpr int draws = 60'000;
  Random random(test_key(2));
  std::map<std::vector<size_t>, int> counts;
  for (int i = 0; i < draws; ++i) {
    ++counts[random.permutation(3)];
    ++counts[random.subset(4, 2)];
  }
  ASSERT_EQ(counts.size(), 12U);
  for (const auto& [choice, count] : counts) {
    EXPECT_NEAR(count, draws / 6.0, 4 * std::sqrt(draws * 5.0 / 36));
  }
}

TEST(Random, KeysThatDifferInAnyPartOrInOrderShareNoDraws) {
  std::set<uint64_t> draws;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    for (uint64_t layer = 0; layer < 20; ++layer) {
      Random random(RandomKey{}.with(seed).with(layer));
      for (int i = 0; i < 50; ++i) draws.insert(random.bits());
    }
  }
  EXPECT_EQ(draws.size(), 20U * 20 * 50);
  EXPECT_NE(Digest{}.with("ab").with("c"), Digest{}.with("a").with("bc"));
}

RC_GTEST_PROP(Digest, ReadsBackFromHexadecimal, (uint64_t low, uint64_t high)) {
  const Digest digest{low, high};
  RC_ASSERT(Digest::from_hex(digest.hex()) == digest);
}

}  // namespace
}  // namespace abstrata

#include "core/checkpoint.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/inputs.h"
#include "support/interruptions.h"

namespace abstrata {
namespace {

uint64_t stir(uint64_t seed, Checkpoint& checkpoint) {
  Random random(test_key(seed));
  uint64_t sum = 0;
  size_t step = 0;
  const auto tracked = checkpoint.track("stir", step, sum, random);
  while (step < 7) {
    sum += random.bits();
    ++step;
    checkpoint.reach();
  }
  return sum;
}

std::vector<uint64_t> stir_in_stages(Checkpoint& checkpoint) {
  std::vector<uint64_t> sums;
  const auto tracked = checkpoint.track("stages", sums);
  while (sums.size() < 3) sums.push_back(stir(sums.size(), checkpoint));
  return sums;
}

TEST(Checkpoint, NestedStagesResumeToTheSameResultWhereverTheyAreStopped) {
  Checkpoint never;
  const std::vector<uint64_t> expected = stir_in_stages(never);
  for (size_t interval = 1; interval < 10; ++interval) {
    size_t stops = 0;
    EXPECT_EQ(run_interrupted(interval, stops, stir_in_stages), expected);
    EXPECT_EQ(stops, 21 / interval);
  }
}

RC_GTEST_PROP(Archive, GivesBackWhatItTook, (std::vector<std::string> texts, double number)) {
  Archive written;
  written(texts, number);
  std::vector<std::string> read_texts{"stale"};
  double read_number = 0;
  Archive read(written.bytes());
  read(read_texts, read_number);
  RC_ASSERT(read_texts == texts);
  RC_ASSERT(read_number == number);
}

TEST(Archive, RefusesToReadPastItsEnd) {
  Archive archive(std::vector<std::byte>(8, std::byte{0x7f}));
  std::vector<double> values;
  EXPECT_THROW(archive(values), std::runtime_error);
}

}  // namespace
}  // namespace abstrata

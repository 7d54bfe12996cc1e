#include "common/process.h"

#include <gtest/gtest.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "h5/damage.h"

namespace abstrata {
namespace {

TEST(ProcessDeathTest, ACrashWhileReadingEndsAsARefusalAndALaterOneDoesNot) {
  const auto crash = [](bool while_reading) {
    set_up_process();
    std::optional<h5::RefusalOnCrash> guard(std::in_place, "x.h5 is damaged");
    if (!while_reading) guard.reset();
    raise(SIGABRT);
  };
  EXPECT_EXIT(crash(true), testing::ExitedWithCode(2), "error: x.h5 is damaged");
  EXPECT_EXIT(crash(false), testing::KilledBySignal(SIGABRT), "");
}

TEST(Process, AlignedBlocksAreAlignedAndReusedAmongSmallOnesThatStay) {
  struct alignas(64) CacheLine {
    std::array<char, 64> bytes;
  };
  std::vector<std::array<std::vector<char>, 6>> staying(200);
  std::set<uintptr_t> addresses;
  for (auto& small : staying) {
    const std::vector<CacheLine> lines(1500);
    addresses.insert(reinterpret_cast<uintptr_t>(lines.data()));
    // These fit the scraps that aligning leaves on either side.
    for (size_t i = 0; i < small.size(); ++i) small[i].resize(24 + 16 * i);
  }
  for (const uintptr_t address : addresses) EXPECT_EQ(address % 64, 0);
  // Without reuse, they would spread over many blocks.
  std::set<uintptr_t> blocks;
  for (const uintptr_t address : addresses) blocks.insert(address / (1500 * sizeof(CacheLine)));
  EXPECT_LT(blocks.size(), 10);
}

}  // namespace
}  // namespace abstrata

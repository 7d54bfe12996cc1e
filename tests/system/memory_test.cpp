#include "system/memory.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <set>
#include <vector>

namespace abstrata {
namespace {

TEST(Memory, AlignedBlocksAreAlignedAndReusedAmongSmallOnesThatStay) {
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

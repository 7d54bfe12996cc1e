#include "core/digest.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

namespace abstrata {

Digest Digest::with(std::span<const std::byte> bytes) const {
  const XXH128_hash_t content = XXH3_128bits(bytes.data(), bytes.size());
  const std::array<uint64_t, 4> chain{low, high, content.low64, content.high64};
  const XXH128_hash_t result = XXH3_128bits(chain.data(), sizeof chain);
  return {result.low64, result.high64};
}

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

}  // namespace abstrata

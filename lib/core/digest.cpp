#include "core/digest.h"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <charconv>

namespace abstrata {

Digest Digest::with(std::span<const std::byte> bytes) const {
  const XXH128_hash_t content = XXH3_128bits(bytes.data(), bytes.size());
  const std::array<uint64_t, 4> chain{low, high, content.low64, content.high64};
  const XXH128_hash_t result = XXH3_128bits(chain.data(), sizeof chain);
  return {result.low64, result.high64};
}

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Digest Digest::from_hex(std::string_view hex) {
  Digest digest;
  const char* const middle = hex.data() + hex.size() / 2;
  std::from_chars(hex.data(), middle, digest.high, 16);
  std::from_chars(middle, hex.data() + hex.size(), digest.low, 16);
  return digest;
}

}  // namespace abstrata

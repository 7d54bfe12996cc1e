#include "core/digest.h"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <charconv>

#include "core/digest_stream.h"

namespace abstrata {
namespace {

Digest chained(Digest start, XXH128_hash_t content) {
  const std::array<uint64_t, 4> chain{start.low, start.high, content.low64, content.high64};
  const XXH128_hash_t result = XXH3_128bits(chain.data(), sizeof chain);
  return {result.low64, result.high64};
}

}  // namespace

Digest Digest::with(std::span<const std::byte> bytes) const {
  return chained(*this, XXH3_128bits(bytes.data(), bytes.size()));
}

DigestStream::DigestStream() : state_(std::make_shared<XXH3_state_t>()) {
  XXH3_128bits_reset(static_cast<XXH3_state_t*>(state_.get()));
}

void DigestStream::add(std::span<const std::byte> bytes) {
  XXH3_128bits_update(static_cast<XXH3_state_t*>(state_.get()), bytes.data(), bytes.size());
}

Digest DigestStream::after(Digest start) const {
  return chained(start, XXH3_128bits_digest(static_cast<XXH3_state_t*>(state_.get())));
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

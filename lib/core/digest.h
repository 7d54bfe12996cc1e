#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace abstrata {

/// A 128-bit hash (XXH3). It names task definitions, checks data, and keys random streams.
struct Digest {
  uint64_t low = 0;
  uint64_t high = 0;

  /// The digest of this one followed by more input. As a random key, an independent child.
  Digest with(std::span<const std::byte> bytes) const;
  Digest with(std::string_view text) const { return with(std::as_bytes(std::span(text))); }
  Digest with(uint64_t number) const { return with(std::as_bytes(std::span(&number, 1))); }
  Digest with(Digest other) const { return with(std::as_bytes(std::span(&other, 1))); }

  std::string hex() const;
  /// The inverse of `hex`. What is not hexadecimal counts as 0.
  static Digest from_hex(std::string_view hex);

  auto operator<=>(const Digest&) const = default;  // NOLINT(modernize-use-nullptr): no pointer.
};

}  // namespace abstrata

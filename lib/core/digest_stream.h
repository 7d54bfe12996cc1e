#pragma once

#include <memory>
#include <span>

#include "core/digest.h"

namespace abstrata {

/// Takes bytes piece by piece, for a digest of more than is ever in memory at once.
class DigestStream {
 public:
  DigestStream();
  void add(std::span<const std::byte> bytes);

  /// What `start.with` would give for all the bytes together.
  Digest after(Digest start) const;

 private:
  std::shared_ptr<void> state_;
};

}  // namespace abstrata

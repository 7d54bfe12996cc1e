#include "core/archive.h"

#include <algorithm>

#include "core/error.h"

namespace abstrata {

void Archive::transfer_bytes(void* place, size_t size) {
  auto* const first = static_cast<std::byte*>(place);
  if (reading_) {
    require(size);
    std::copy_n(bytes_.data() + position_, size, first);
    position_ += size;
  } else {
    bytes_.insert(bytes_.end(), first, first + size);
  }
}

void Archive::require(size_t size) const {
  if (size > bytes_.size() - position_) {
    fail("saved state ends after {} bytes, with {} more to read", bytes_.size(), size);
  }
}

}  // namespace abstrata

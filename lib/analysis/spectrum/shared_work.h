#pragma once

#include "core/threads.h"

namespace abstrata {

/// `parallel_for`, unless all the pieces together take so few `operations` that waking the threads
/// would cost more. A threshold repeats the same small job a thousand times.
void share_if_large(size_t operations, size_t count, const auto& work) {
  if (operations >= 50'000) return parallel_for(count, work);
  for (size_t index = 0; index < count; ++index) work(index);
}

}  // namespace abstrata

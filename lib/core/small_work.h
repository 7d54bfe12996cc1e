#pragma once

#include "core/threads.h"

namespace abstrata {

/// `parallel_for`, but on the calling thread alone where all the work, of roughly `nanoseconds`, is
/// too brief to repay waking other threads and fetching their results.
inline void parallel_for_unless_brief(size_t nanoseconds, size_t count,
                                      const std::function<void(size_t)>& work) {
  if (nanoseconds >= 200'000) return parallel_for(count, work);
  for (size_t index = 0; index < count; ++index) work(index);
}

}  // namespace abstrata

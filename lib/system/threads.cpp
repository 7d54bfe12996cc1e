#include "system/threads.h"

#include <omp.h>

#include <atomic>
#include <exception>

namespace abstrata {

size_t thread_count() {
  return omp_in_parallel() != 0 ? 1 : static_cast<size_t>(omp_get_max_threads());
}

void set_thread_count(size_t count) { omp_set_num_threads(static_cast<int>(count)); }

void release_threads() { omp_pause_resource_all(omp_pause_soft); }

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  if (count < 2 || thread_count() == 1) {
    for (size_t index = 0; index < count; ++index) work(index);
    return;
  }
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic)
  for (size_t index = 0; index < count; ++index) {
    try {
      if (!failed) work(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_for_unless_brief(size_t nanoseconds, size_t count,
                               const std::function<void(size_t)>& work) {
  if (nanoseconds >= 200'000) return parallel_for(count, work);
  for (size_t index = 0; index < count; ++index) work(index);
}

}  // namespace abstrata

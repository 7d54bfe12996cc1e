#pragma once

#include <cstddef>
#include <functional>

namespace abstrata {

/// The number of threads that parallel work started from the calling thread may use.
size_t thread_count();
void set_thread_count(size_t count);

/// Ends the threads that this one's parallel work has left asleep. OpenMP counts them against the
/// CPUs, and would make another thread's team sleep at every barrier.
void release_threads();

/// Calls `work(index)` for each index below `count`, in any order and on any thread, and rethrows
/// the first exception. To keep results free of the thread count, size the pieces by the problem
/// alone and combine them in index order.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// `parallel_for`, but on the calling thread alone where all the work, of roughly `nanoseconds`, is
/// too brief to repay waking other threads and fetching their results.
void parallel_for_unless_brief(size_t nanoseconds, size_t count,
                               const std::function<void(size_t)>& work);

}  // namespace abstrata

#pragma once

#include <functional>

#include "core/checkpoint.h"

namespace abstrata {

// `nanoseconds` is a rough time on one core. It decides how work is shared, and never its result.

/// `parallel_for` of work that is done again after a stop, and takes `nanoseconds` in all.
void parallel_for_heeding_stop(size_t nanoseconds, size_t count, Checkpoint& checkpoint,
                               const std::function<void(size_t)>& work);

/// Draws that run at the same time have different `worker`s, below `thread_count()`.
using Draw = std::function<void(size_t index, size_t worker, Checkpoint&)>;

/// Makes the independent draws from `done` up to `count`, of `nanoseconds` each. Long draws take
/// turns, with all the threads and with `checkpoint`. Brief ones run side by side between saves.
/// `advance(end)` is told that those below `end` are finished.
void make_draws(size_t done, size_t count, size_t nanoseconds, Checkpoint& checkpoint,
                const Draw& draw, const std::function<void(size_t end)>& advance);

}  // namespace abstrata

#include "analysis/scores/long_work.h"

#include <algorithm>

#include "system/threads.h"

namespace abstrata {
namespace {

constexpr size_t nanoseconds_in_a_round = 30'000'000;

/// How many pieces all the threads finish in a round: 0 if one piece takes longer.
size_t pieces_in_a_round(size_t nanoseconds) {
  return thread_count() * (nanoseconds_in_a_round / (nanoseconds + 1));
}

}  // namespace

void parallel_for_heeding_stop(size_t nanoseconds, size_t count, Checkpoint& checkpoint,
                               const std::function<void(size_t)>& work) {
  if (count == 0) return;
  const size_t round = std::max(thread_count(), pieces_in_a_round(nanoseconds / count));
  for (size_t first = 0; first < count; first += round) {
    if (first > 0) checkpoint.heed_stop();
    parallel_for_unless_brief(nanoseconds, std::min(round, count - first),
                              [&](size_t index) { work(first + index); });
  }
}

void make_draws(size_t done, size_t count, size_t nanoseconds, Checkpoint& checkpoint,
                const Draw& draw, const std::function<void(size_t)>& advance) {
  const size_t workers = thread_count();
  const size_t round = workers == 1 ? 0 : pieces_in_a_round(nanoseconds);
  // The first draw may have been left half done, so it always gets the checkpoint.
  for (bool first = true; done < count; first = false) {
    if (first || round == 0) {
      draw(done++, 0, checkpoint);
    } else {
      const size_t end = std::min(count, done + round);
      parallel_for_unless_brief((end - done) * nanoseconds, workers, [&](size_t worker) {
        Checkpoint unsaved;
        for (size_t i = done + worker; i < end; i += workers) draw(i, worker, unsaved);
      });
      done = end;
    }
    advance(done);
    checkpoint.reach();
  }
}

}  // namespace abstrata

#include "analysis/hfm/reordering.h"

#include <algorithm>
#include <numeric>

// A step is an index into a gauge's order, and `kept[step]` counts the rows kept after it.

namespace abstrata {
namespace {

/// Moves the unit at `step` to whichever later step is best, if any is better. `rows` are those
/// kept before `step`.
void postpone_unit(Gauge& gauge, std::span<size_t> kept, size_t step, KeptRows& rows) {
  // Only the rows that the unit drops can make a difference, and there are far fewer of them.
  rows.keep(gauge.order[step], gauge.absent[gauge.order[step]] == 0);
  std::vector<size_t> kept_without;
  int64_t gain = 0;
  int64_t best_gain = 0;
  size_t best = step;
  for (size_t later = step + 1; later < kept.size() && rows.count() > 0; ++later) {
    rows.take(gauge, later);
    kept_without.push_back(kept[later] + rows.count());
    gain += static_cast<int64_t>(kept_without.back()) - static_cast<int64_t>(kept[later - 1]);
    if (gain > best_gain) {
      best_gain = gain;
      best = later;
    }
  }
  std::copy_n(kept_without.begin(), best - step, &kept[step]);
  std::rotate(&gauge.order[step], &gauge.order[step] + 1, &gauge.order[best] + 1);
}

}  // namespace

double improve_order(const IndexedStates& states, Gauge& gauge, Checkpoint& checkpoint) {
  // A smaller gain would move the divergence by about a thousandth of a bit.
  constexpr double least_gain = 1e-3;
  std::vector<size_t> kept(gauge.order.size());
  const size_t stride = 1 + kept.size() / 64;  // A mask for each step would copy the sample.
  const auto level = [&] {
    const size_t all = kept.size() * states.rows.rows();
    return static_cast<double>(all - std::reduce(kept.begin(), kept.end())) /
           static_cast<double>(states.rows.rows());
  };
  for (;;) {
    std::vector<KeptRows> marks;  // Before every `stride`-th step.
    KeptRows rows(states.columns);
    for (size_t step = 0; step < kept.size(); ++step) {
      if (step % stride == 0) marks.push_back(rows);
      rows.take(gauge, step);
      kept[step] = rows.count();
    }
    const double first_level = level();
    // From the end, so that no move changes the rows kept before a step still to come.
    for (size_t step = kept.size(); step-- > 0;) {
      if (kept[step] == (step > 0 ? kept[step - 1] : states.rows.rows())) continue;
      rows = marks[step / stride];
      for (size_t taken = step - step % stride; taken < step; ++taken) rows.take(gauge, taken);
      postpone_unit(gauge, kept, step, rows);
      checkpoint.reach();
    }
    if (first_level - level() < least_gain) return level();
  }
}

}  // namespace abstrata

#include "analysis/hfm/reordering.h"

#include <algorithm>
#include <utility>

namespace abstrata {
namespace {

/// A gauge and the rows that each of its units drops. A step is an index into its order.
class Reordering {
 public:
  Reordering(const IndexedStates& states, Gauge& gauge)
      : states_(states),
        order_(gauge.order),
        absent_(1, gauge.order.size()),
        dropped_(gauge.order.size()) {
    KeptRows kept(states.columns);
    for (const size_t unit : order_) {
      absent_.set(0, unit, gauge.absent[unit] != 0);
      const std::span<const size_t> rows = kept.drop(unit, gauge.absent[unit] != 0);
      dropped_[unit].assign(rows.begin(), rows.end());
    }
  }

  double mean_level() const {
    size_t sum = 0;
    for (size_t step = 0; step < order_.size(); ++step) {
      sum += (order_.size() - step) * dropped_[order_[step]].size();
    }
    return static_cast<double>(sum) / static_cast<double>(states_.rows.rows());
  }

  /// Moves the unit at `step` to whichever later step is best, if any is better.
  void postpone(size_t step) {
    std::vector<size_t>& rows = dropped_[order_[step]];
    if (rows.empty()) return;
    find_next_drops(rows, step);
    const size_t target = best_step(step);
    if (target == step) return;
    size_t still_dropped = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (next_drops_[i] <= target) {
        dropped_[order_[next_drops_[i]]].push_back(rows[i]);
      } else {
        rows[still_dropped++] = rows[i];
      }
    }
    rows.resize(still_dropped);
    std::rotate(&order_[step], &order_[step] + 1, &order_[target] + 1);
  }

 private:
  /// Finds the step at which each row would be dropped but for the unit at `step`, or n for never.
  void find_next_drops(std::span<const size_t> rows, size_t step) {
    const size_t units = order_.size();
    next_drops_.resize(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      size_t next = step + 1;
      while (next < units && states_.rows(rows[i], order_[next]) == absent_(0, order_[next])) {
        ++next;
      }
      next_drops_[i] = next;
    }
  }

  /// Passing a unit keeps the moved unit's remaining rows one step longer, and drops that unit's
  /// own rows one step sooner.
  size_t best_step(size_t step) const {
    std::vector<int64_t> lost(order_.size() + 1);
    for (const size_t next : next_drops_) ++lost[next];
    int64_t remaining = std::ssize(next_drops_);
    int64_t gain = 0;
    int64_t best_gain = 0;
    size_t best = step;
    for (size_t later = step + 1; later < order_.size() && remaining > 0; ++later) {
      remaining -= lost[later];
      gain += remaining - std::ssize(dropped_[order_[later]]);
      if (gain > best_gain) {
        best_gain = gain;
        best = later;
      }
    }
    return best;
  }

  const IndexedStates& states_;
  std::vector<size_t>& order_;
  BitMatrix absent_;
  std::vector<std::vector<size_t>> dropped_;  // By unit.
  std::vector<size_t> next_drops_;
};

}  // namespace

double improve_order(const IndexedStates& states, Gauge& gauge, Checkpoint& checkpoint) {
  // A smaller gain would move the divergence by about a thousandth of a bit.
  constexpr double least_gain = 1e-3;
  Reordering reordering(states, gauge);
  for (double level = reordering.mean_level();;) {
    for (size_t step = gauge.order.size() - 1; step-- > 0;) {
      reordering.postpone(step);
      checkpoint.reach();
    }
    const double before = std::exchange(level, reordering.mean_level());
    if (before - level < least_gain) return level;
  }
}

}  // namespace abstrata

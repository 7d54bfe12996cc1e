#include "network/sampling/annealing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/fields/blending.h"
#include "network/sampling/chains.h"
#include "system/threads.h"

// The path runs over joint states: p(v, h) is proportional to exp(t (v W h + a v + b h) + (1 - t)
// a0 v), with t from 0 to 1. The weights are then sums of the integer fields that the chains have.

namespace abstrata {
namespace {

constexpr size_t chains_in_group = 64;

/// The two ends of the path.
struct AnnealingPath {
  AnnealingPath(const Rbm& stored, const BitMatrix& data)
      : rbm(stored),
        model(stored),
        visible_base(1, stored.inputs()),
        hidden_base(1, stored.units()) {
    const double step = model.scale().step();
    const std::vector<float> log_odds = column_log_odds(data);
    base_log_z = rbm.units() * std::numbers::ln2;
    for (size_t i = 0; i < rbm.inputs(); ++i) {
      visible_base(0, i) = static_cast<int16_t>(std::lround(log_odds[i] / step));
      base_log_z += std::log1p(std::exp(visible_base(0, i) * step));
    }
  }

  /// ln of the weight of a state under the stored model, less that under the rounded one.
  double rounding_loss(std::span<const uint64_t> visible, std::span<const uint64_t> hidden) const {
    const double step = model.scale().step();
    double loss = 0;
    for_each_set_bit(
        visible, [&](size_t i) { loss += rbm.visible_bias[i] - step * model.down().offset(0, i); });
    for_each_set_bit(hidden, [&](size_t j) {
      loss += rbm.hidden_bias[j] - step * model.up().offset(0, j);
      for_each_set_bit(visible,
                       [&](size_t i) { loss += rbm.weights(i, j) - step * model.up().rows(i, j); });
    });
    return loss;
  }

  const Rbm& rbm;
  RoundedRbm model;
  Panels<int16_t> visible_base;
  Panels<int16_t> hidden_base;
  double base_log_z;
};

/// Chains that one thread moves along the path.
class AnnealedGroup {
 public:
  AnnealedGroup(const AnnealingPath& path, std::span<RandomLanes> streams)
      : chains(path.model, streams),
        log_weights(streams.size()),
        path_(&path),
        visible_fields_(streams.size(), path.rbm.inputs()),
        hidden_fields_(streams.size(), path.rbm.units()) {}

  /// Makes a Gibbs step at t = `from` / `whole_weight`, and weighs the chains for the move to `to`.
  void advance(int from, int to) {
    blend(chains.visible_fields(), path_->visible_base, from, visible_fields_);
    chains.draw_visible(visible_fields_);
    const Panels<int16_t>& fields = chains.hidden_fields();
    blend(fields, path_->hidden_base, from, hidden_fields_);
    chains.draw_hidden(hidden_fields_);

    const double factor = path_->model.scale().step() * (to - from) / whole_weight;
    add_selected(fields, chains.hidden, factor, log_weights);
    add_selected(path_->model.down().offset, chains.visible, factor, log_weights);
    add_selected(path_->visible_base, chains.visible, -factor, log_weights);

    // The path's true end is the model as stored, not as rounded.
    const int arrival =
        static_cast<int>(to == whole_weight) - static_cast<int>(from == whole_weight);
    for (size_t i = 0; arrival != 0 && i < chains.count(); ++i) {
      log_weights[i] += arrival * path_->rounding_loss(chains.visible.row(i), chains.hidden.row(i));
    }
  }

  void serialise(auto& archive) { archive(chains.hidden, log_weights); }

  Chains chains;
  std::vector<double> log_weights;

 private:
  const AnnealingPath* path_;
  Panels<int16_t> visible_fields_;
  Panels<int16_t> hidden_fields_;
};

struct AnnealedGroups {
  void serialise(auto& archive) {
    for (AnnealedGroup& group : all) archive(group);
  }
  std::vector<AnnealedGroup> all;
};

/// Starts each chain at a random row of `data`. Going forward, the first step forgets that.
AnnealedGroups start_groups(const AnnealingPath& path, const BitMatrix& data,
                            std::span<RandomLanes> streams, RandomKey key) {
  Random random(key);
  AnnealedGroups groups;
  for (size_t first = 0; first < streams.size(); first += chains_in_group) {
    const size_t count = std::min(chains_in_group, streams.size() - first);
    Chains& chains = groups.all.emplace_back(path, streams.subspan(first, count)).chains;
    for (size_t i = 0; i < count; ++i) {
      copy_rows(data, random.below(data.rows()), 1, chains.visible, i);
    }
    chains.draw_hidden();
  }
  return groups;
}

std::vector<double> log_weights_of(const AnnealedGroups& groups) {
  std::vector<double> log_weights;
  for (const AnnealedGroup& group : groups.all) {
    log_weights.insert(log_weights.end(), group.log_weights.begin(), group.log_weights.end());
  }
  return log_weights;
}

}  // namespace

Estimate annealed_log_z(const Rbm& rbm, const BitMatrix& data, Annealing direction,
                        const AnnealingOptions& options, RandomKey key, Checkpoint& checkpoint) {
  const bool forward = direction == Annealing::forward;
  const auto position = [&](size_t step) {
    return static_cast<int>(whole_weight * (forward ? step : options.steps - step) / options.steps);
  };
  const AnnealingPath path(rbm, data);
  std::vector<RandomLanes> streams = chain_streams(options.chains, key.with("chains"));
  AnnealedGroups groups = start_groups(path, data, streams, key.with("starts"));
  size_t done = 0;
  const auto tracked = checkpoint.track("annealing", done, streams, groups);
  const size_t steps_in_round =
      1 + 1'000'000'000 / (rbm.weights.values.size() + 10'000) / options.chains;
  while (done < options.steps) {
    const size_t end = std::min(options.steps, done + steps_in_round);
    parallel_for(groups.all.size(), [&](size_t group) {
      for (size_t step = done; step < end; ++step) {
        groups.all[group].advance(position(step), position(step + 1));
      }
    });
    done = end;
    checkpoint.reach();
  }
  const Estimate ratio = log_mean_weight(log_weights_of(groups));
  return {path.base_log_z + (forward ? ratio.value : -ratio.value), ratio.error};
}

LogZInterval log_z_interval(Estimate forward, Estimate reverse) {
  return {2 * forward.error,
          std::max(2 * forward.error, reverse.value - forward.value + 2 * reverse.error)};
}

}  // namespace abstrata

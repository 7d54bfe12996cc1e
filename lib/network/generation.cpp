#include "network/generation.h"

#include <algorithm>

#include "network/chains.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// Calls `work(chains, first)` for groups of chains whose hidden units are set from `hidden`.
void for_each_group(const RoundedRbm& model, std::span<RandomLanes> streams,
                    const BitMatrix& hidden, const auto& work) {
  constexpr size_t group_size = 64;
  parallel_for((streams.size() + group_size - 1) / group_size, [&](size_t group) {
    const size_t first = group * group_size;
    Chains chains(model, streams.subspan(first, std::min(group_size, streams.size() - first)));
    copy_rows(hidden, first, chains.count(), chains.hidden, 0);
    work(chains, first);
  });
}

BitMatrix starting_states(const BitMatrix& starts, size_t count, size_t units, RandomKey key) {
  Random random(key);
  BitMatrix states(count, units);
  for (size_t row = 0; row < count; ++row) {
    if (starts.rows() > 0) {
      copy_rows(starts, random.below(starts.rows()), 1, states, row);
    } else {
      for (size_t unit = 0; unit < units; ++unit) states.set(row, unit, random.bernoulli(0.5));
    }
  }
  return states;
}

void mix_hidden_states(const RoundedRbm& model, size_t steps, std::span<RandomLanes> streams,
                       BitMatrix& hidden) {
  for_each_group(model, streams, hidden, [&](Chains& chains, size_t first) {
    for (size_t step = 0; step < steps; ++step) {
      chains.draw_visible();
      chains.draw_hidden();
    }
    copy_rows(chains.hidden, 0, chains.count(), hidden, first);
  });
}

Generated pass_down(const RoundedRbm& model, std::span<RandomLanes> streams,
                    const BitMatrix& hidden) {
  Generated result{BitMatrix(hidden.rows(), model.inputs()),
                   Matrix<uint8_t>(hidden.rows(), model.inputs())};
  for_each_group(model, streams, hidden, [&](Chains& chains, size_t first) {
    const Panels<int16_t>& fields = chains.visible_fields();
    chains.draw_visible(fields);
    copy_rows(chains.visible, 0, chains.count(), result.bits, first);
    Panels<int16_t> probabilities(fields.rows(), fields.columns());
    draw_probabilities(fields, model.scale(), chains.streams(), 256, probabilities, 0);
    for (size_t row = 0; row < chains.count(); ++row) {
      for (size_t i = 0; i < model.inputs(); ++i) {
        result.shades(first + row, i) = (probabilities(row, i) * 255 + 128) / 256;
      }
    }
  });
  return result;
}

}  // namespace

Generated generate(std::span<const Rbm> stack, const BitMatrix& starts,
                   const GenerationOptions& options, RandomKey key, Checkpoint& checkpoint) {
  const RoundedRbm top(stack.back());
  std::vector<RandomLanes> streams = chain_streams(options.count, key.with("chains"));
  Generated layer{starting_states(starts, options.count, top.units(), key.with("starts"))};
  size_t done = 0;
  const auto tracked = checkpoint.track("generation", done, streams, layer.bits);
  const size_t weights = stack.back().weights.values.size();
  const size_t steps_in_round =
      std::clamp<size_t>(10'000'000'000 / (weights + 10'000) / options.count, 1, 100);
  while (done < options.steps) {
    const size_t steps = std::min(steps_in_round, options.steps - done);
    mix_hidden_states(top, steps, streams, layer.bits);
    done += steps;
    checkpoint.reach();
  }
  for (size_t level = stack.size(); level > 0; --level) {
    layer = pass_down(RoundedRbm(stack[level - 1]), streams, layer.bits);
  }
  return layer;
}

}  // namespace abstrata

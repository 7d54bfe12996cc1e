#include "network/sampling/generation.h"

#include <algorithm>

#include "network/propagation.h"
#include "network/sampling/chains.h"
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

BitMatrix starting_states(const RoundedRbm& top, const BitMatrix& input,
                          const GenerationOptions& options, RandomKey key) {
  Random random(key);
  if (options.start == ChainStart::data) {
    std::vector<size_t> rows(options.count);
    for (size_t& row : rows) row = random.below(input.rows());
    Checkpoint unsaved;
    return pass_up(top, select_rows(input, rows), key.with("up"), unsaved).states;
  }
  BitMatrix states(options.count, top.units());
  for (size_t row = 0; row < options.count; ++row) {
    for (size_t unit = 0; unit < top.units(); ++unit) states.set(row, unit, random.bernoulli(0.5));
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

/// The hidden states after the chains' Gibbs steps.
BitMatrix run_chains(const RoundedRbm& top, const BitMatrix& input,
                     const GenerationOptions& options, std::vector<RandomLanes>& streams,
                     RandomKey key, Checkpoint& checkpoint) {
  BitMatrix hidden = starting_states(top, input, options, key);
  size_t done = 0;
  const auto tracked = checkpoint.track("generation", done, streams, hidden);
  const size_t steps_in_round = std::clamp<size_t>(
      10'000'000'000 / (top.inputs() * top.units() + 10'000) / options.count, 1, 100);
  while (done < options.steps) {
    const size_t steps = std::min(steps_in_round, options.steps - done);
    mix_hidden_states(top, steps, streams, hidden);
    done += steps;
    checkpoint.reach();
  }
  return hidden;
}

}  // namespace

Generated generate(std::span<const Rbm> stack, const BitMatrix& top_input,
                   const GenerationOptions& options, RandomKey key, Checkpoint& checkpoint) {
  const RoundedRbm top(stack.back());
  std::vector<RandomLanes> streams = chain_streams(options.count, key.with("chains"));
  Equilibrium drawn;
  BitMatrix hidden;
  if (options.start == ChainStart::model) {
    drawn = draw_equilibrium(stack.back(), top_input, options.count, options.steps,
                             key.with("equilibrium"), checkpoint);
    Checkpoint unsaved;
    hidden = pass_up(top, drawn.visible, key.with("up"), unsaved).states;
  } else {
    hidden = run_chains(top, top_input, options, streams, key.with("starts"), checkpoint);
  }
  Generated rows = pass_down(top, streams, hidden);
  drawn.visible = rows.bits;
  for (size_t level = stack.size() - 1; level > 0; --level) {
    rows = pass_down(RoundedRbm(stack[level - 1]), streams, rows.bits);
  }
  rows.top = std::move(drawn);
  return rows;
}

}  // namespace abstrata

#include "network/sampling/equilibrium.h"

#include <algorithm>
#include <cmath>

#include "network/likelihood.h"
#include "network/propagation.h"
#include "network/sampling/population.h"

namespace abstrata {
namespace {

constexpr size_t least_population = 128;

/// In equal moves.
void anneal_evenly(Population& population, const PanelledRbm& target, size_t steps,
                   Checkpoint& checkpoint) {
  // Gibbs steps are cheaper than moves, but a round of them must be short enough to stop soon.
  const size_t weights = target.visible_bias.size() * target.hidden_bias.size();
  const size_t steps_in_move = std::clamp<size_t>(
      std::min(steps / 100, 30'000'000'000 / weights / population.states().rows()), 1, 10);
  const size_t moves = std::max<size_t>(steps / steps_in_move, 1);
  const auto tracked = checkpoint.track("population", population);
  // A few last moves stay at the target, where the copies that resampling has made drift apart.
  while (population.moves() < moves + moves / 20) {
    const size_t left = moves - std::min(moves - 1, population.moves());
    population.move(target, 1.0 / left, steps_in_move);
    checkpoint.reach();
  }
}

Equilibrium anneal_populations(const Rbm& rbm, const BitMatrix& data, size_t count, size_t steps,
                               RandomKey key, Checkpoint& checkpoint) {
  const PanelledRbm target(rbm);
  const auto at_start = [&](size_t size, size_t run) {
    return Population(column_log_odds(data), rbm.units(), std::max(size, least_population),
                      key.with(run));
  };
  BitMatrix visible(count, rbm.inputs());
  std::vector<double> log_z;
  const auto tracked = checkpoint.track("equilibrium", visible, log_z);
  for (size_t run = log_z.size(); run < 2; ++run) {
    const size_t share = (count + 1 - run) / 2;
    Population population = at_start(share, run);
    anneal_evenly(population, target, steps, checkpoint);
    Random random(key.with("draw").with(run));
    const std::vector<size_t> drawn = population.draw(share, random);
    for (size_t i = 0; i < share; ++i) {
      std::ranges::copy(population.states().row(drawn[i]), visible.row(2 * i + run).begin());
    }
    log_z.push_back(population.log_z());
  }

  const Population start = at_start(0, 2);
  Random random(key.with("rows"));
  std::vector<size_t> rows(least_population);
  for (size_t& row : rows) row = random.below(data.rows());
  Population back(target, select_rows(data, rows), key.with("back"));
  anneal_evenly(back, start.rbm(), steps, checkpoint);
  const double from_data = start.log_z() - back.log_z();
  return {visible, false,
          std::max(std::abs(log_z[0] - log_z[1]), from_data - (log_z[0] + log_z[1]) / 2),
          from_data - std::ranges::max(log_z)};
}

}  // namespace

Equilibrium draw_equilibrium(const Rbm& rbm, const BitMatrix& data, size_t count, size_t steps,
                             RandomKey key, Checkpoint& checkpoint) {
  if (std::min(rbm.inputs(), rbm.units()) > most_enumerated_units) {
    return anneal_populations(rbm, data, count, steps, key, checkpoint);
  }
  if (rbm.inputs() <= rbm.units()) return {draw_visible_exactly(rbm, count, key, checkpoint), true};
  const Rbm mirror = mirrored(rbm);
  const BitMatrix hidden = draw_visible_exactly(mirror, count, key, checkpoint);
  Checkpoint unsaved;
  return {pass_up(RoundedRbm(mirror), hidden, key.with("down"), unsaved).states, true};
}

}  // namespace abstrata

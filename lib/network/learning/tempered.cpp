#include "network/learning/tempered.h"

#include <algorithm>
#include <cmath>

#include "network/cost.h"
#include "statistics/estimate.h"

namespace abstrata {

TrainingOptions tempered_options(size_t rows, size_t inputs, size_t units) {
  constexpr size_t updates = 14'000;
  const size_t batches = (rows + tempered_batch - 1) / tempered_batch;
  // The decay is a normal prior on the weights, the narrower the more of them there are.
  const double precision = std::sqrt(static_cast<double>(inputs * units)) / 30;
  return {.method = TrainingMethod::tempered,
          .steps = tempered_steps,
          .batch = tempered_batch,
          .epochs = std::clamp<size_t>((updates + batches - 1) / batches, 10, 2000),
          .weight_decay = precision / rows,
          .chains = tempered_chains};
}

PopulationEffort population_effort(size_t inputs, size_t units) {
  return inputs * units > 30'000 ? PopulationEffort{512, 10} : PopulationEffort{4096, 8};
}

TemperedState::TemperedState(const Rbm& start, const BitMatrix& data,
                             const TrainingOptions& options, RandomKey root)
    : key(root),
      learner(start, false),
      streams_of_rows(chain_streams(std::min(options.batch, data.rows()), key.with("rows"))),
      streams_of_chains(chain_streams(options.chains, key.with("chains"))),
      average(column_log_odds(data), start.units(),
              population_effort(start.inputs(), start.units()).states, key.with("average")),
      metric(data, start.units(), key.with("metric")) {
  // An extension goes on at the pace that the training had come to.
  const size_t batches = (data.rows() + options.batch - 1) / options.batch;
  pace.updates = pace.next_refit = pace.last_move = options.epochs_before * batches;
}

TemperedMethod::TemperedMethod(TemperedState& state, const BitMatrix& data,
                               const TrainingOptions& options, Checkpoint& checkpoint)
    : state_(state),
      data_(data),
      options_(options),
      input_means_(column_means(data)),
      sampler_(state.chains, options.steps),
      trainer_(state.learner, data, sampler_, {state.streams_of_rows, state.streams_of_chains},
               most_training_threads({data.rows(), data.columns(), state.average.model().units()},
                                     options)),
      gradient_(state.metric) {
  if (state.chains.rows() > 0) return;
  state.average.anneal(state.learner.rbm, 0.3, 4, checkpoint);
  Random random(state.key.with("starts"));
  state.chains = select_rows(state.average.states(), state.average.draw(options.chains, random));
}

void TemperedMethod::update(std::span<const size_t> rows) {
  refit_metric();
  exchange_states();
  const double rate = next_rate();
  trainer_.ascend(gradient_.direction(trainer_.sample(rows)), {static_cast<float>(rate)});
  ++state_.pace.updates;
  decay_weights(rate);
  move_average();
}

NormalisedRbm TemperedMethod::result() const {
  return balanced(state_.average, state_.metric.visible, input_means_);
}

void TemperedMethod::refit_metric() {
  Pace& pace = state_.pace;
  if (pace.updates < pace.next_refit) return;
  state_.metric.refit(trainer_.model(), data_, state_.key.with("refit").with(pace.updates));
  pace.next_refit += std::clamp<size_t>(pace.updates / 10, 4, 200);
}

/// Measures the distance from the average, and offers some of its states to the chains.
void TemperedMethod::exchange_states() {
  const Population& average = state_.average;
  Random random(state_.key.with("offers").with(state_.pace.updates));
  // A learner that sees the population too often fits it instead of the model, and the sooner the
  // more it can learn from one state. So offers are rare in wide layers.
  const double wanted = 0.07 * average.states().rows() / state_.metric.noise();
  const auto offers = std::min<size_t>(wanted + random.uniform(), (options_.chains + 3) / 4);

  const std::vector<size_t> drawn = average.draw(std::max<size_t>(offers, 8), random);
  std::vector<double> gains = log_weights(trainer_.model(), select_rows(average.states(), drawn));
  for (size_t i = 0; i < drawn.size(); ++i) gains[i] -= average.scores()[drawn[i]];
  const double variance = gains.size() * std::pow(mean_with_error(gains).error, 2);
  state_.pace.distance += 0.2 * (variance - state_.pace.distance);

  const std::vector<size_t> chains = random.subset(options_.chains, offers);
  const BitMatrix held = select_rows(state_.chains, chains);
  const std::vector<double> in_learner = log_weights(trainer_.model(), held);
  const std::vector<double> in_average = log_weights(average.model(), held);
  for (size_t i = 0; i < offers; ++i) {
    if (random.uniform() < std::exp(gains[i] - (in_learner[i] - in_average[i]))) {
      copy_rows(average.states(), drawn[i], 1, state_.chains, chains[i]);
    }
  }
}

// The gradient's noise holds the learner at a distance of rate x `noise` from its average. That is
// allowed to be large at first, and falls in time. A much larger distance means that the learner
// swings or runs ahead, and throttles the rate.
double TemperedMethod::next_rate() {
  Pace& pace = state_.pace;
  const double noise =
      state_.metric.noise() * (0.5 / state_.streams_of_rows.size() + 0.5 / options_.chains);
  const double allowed = 25 / std::pow(1 + pace.updates / 600.0, 0.85);
  const double rate = std::min(1.0, allowed / noise);
  const double excess = pace.distance / (0.5 + (2 + noise / 4) * rate * noise) - 1;
  pace.throttle = std::clamp(pace.throttle * (1 - 0.04 * std::min(excess, 2.0)), 0.01, 1.0);
  return pace.throttle * rate;
}

/// Decay costs as much as several updates, so it is saved up.
void TemperedMethod::decay_weights(double rate) {
  double& due = state_.pace.decay_due;
  due += rate * options_.weight_decay;
  if (due < 0.005) return;
  state_.metric.decay(state_.learner.rbm, static_cast<float>(due / (1 + due)));
  trainer_.team().follow_learner();
  due = 0;
}

/// The average spans about the last third of the updates. It waits until a move is worth its cost.
void TemperedMethod::move_average() {
  Pace& pace = state_.pace;
  const double fraction = 1 - std::pow((pace.last_move + 20.0) / (pace.updates + 20.0), 3);
  const double length = fraction * std::sqrt(pace.distance);
  const size_t waited = pace.updates - pace.last_move;
  const double worthwhile = 0.2 * std::sqrt(std::max(1.0, pace.distance / 2));
  if (length < worthwhile && waited < std::min<size_t>(48, pace.updates / 10)) return;
  state_.average.move(state_.learner.rbm, fraction,
                      population_effort(data_.columns(), trainer_.model().units()).steps);
  pace.last_move = pace.updates;
}

}  // namespace abstrata

#include "network/cost.h"

#include <algorithm>
#include <cmath>

#include "core/stopwatch.h"
#include "network/learning/contrastive.h"
#include "network/learning/tempered.h"

namespace abstrata {
namespace {

// The shares of units that change in a Gibbs step, as seen in networks trained on images.
constexpr double data_flips = 0.07;
constexpr double hidden_flips = 0.2;

double input_flips(const TrainingSize& size) { return size.on_data ? data_flips : hidden_flips; }

/// Units grow surer as they learn. This scales those shares to their mean over so many updates.
double flip_factor(double updates) {
  return std::clamp(std::pow(2e4 / (updates + 1), 0.17), 0.5, 1.8);
}

double chain_count(const TrainingSize& size, const TrainingOptions& options) {
  return options.tempered() ? options.chains : std::min(options.batch, size.rows);
}

double mean_flips(const TrainingSize& size, double factor) {
  return factor * (input_flips(size) + hidden_flips) / 2;
}

/// What an update of the tempered method takes beyond one of PCD with as many chains.
double tempering_seconds(const TrainingSize& size, const TrainingOptions& options, double factor) {
  const PopulationEffort population = population_effort(size.inputs, size.units);
  const double step = gibbs_step_seconds(size.inputs, size.units, mean_flips(size, factor));
  const double samples = std::min(options.batch, size.rows) + options.chains;
  const double weights = whole_panels(size.inputs) * whole_panels(size.units);
  const double updates_in_move = 35;
  return 3e-5 + samples * (1e-7 + 1e-9 * (size.inputs + size.units) + 0.3 * step) +
         8e-10 * weights + population.states * (population.steps + 2) * step / updates_in_move;
}

double update_seconds(const TrainingSize& size, const TrainingOptions& options, double factor) {
  const double chains = chain_count(size, options);
  const double flips = mean_flips(size, factor);
  const double weights = whole_panels(size.inputs) * whole_panels(size.units);
  return 2e-6 + chains * (options.steps + 1) * gibbs_step_seconds(size.inputs, size.units, flips) +
         weights * (2.5e-10 + 3e-12 * chains) +
         (options.tempered() ? tempering_seconds(size, options, factor) : 0);
}

/// The bias at which a unit on its own changes in a share `flips` of the steps.
float bias_for(double flips) {
  const double probability = (1 - std::sqrt(1 - 2 * flips)) / 2;
  return static_cast<float>(std::log(probability / (1 - probability)));
}

/// The memory that each thread beyond the first takes.
double replica_bytes(const TrainingSize& size, const TrainingOptions& options) {
  return (options.momentum == 0 ? 8.0 : 12.0) * whole_panels(size.inputs) *
         whole_panels(size.units);
}

}  // namespace

size_t most_training_threads(const TrainingSize& size, const TrainingOptions& options) {
  // A thread must have some 30 microseconds of sampling, and enough chains and steps to outweigh
  // the work that every thread repeats.
  const double chains = chain_count(size, options);
  const double half_steps = chains * (2.0 * options.steps + 1);
  const double most =
      std::min({half_steps * size.inputs * size.units / 3e7, half_steps / 80, chains / 4,
                options.steps + 1.0, 1 + 1e9 / replica_bytes(size, options)});
  return static_cast<size_t>(std::max(most, 1.0));
}

double gibbs_step_seconds(size_t inputs, size_t units, double flips) {
  const double lines = inputs * panels_for(units) + units * panels_for(inputs);
  return 6e-9 + 3e-9 * (panels_for(inputs) + panels_for(units)) + 3e-10 * flips * lines;
}

double training_seconds(const TrainingSize& size, const TrainingOptions& options) {
  const double updates = options.epochs * std::ceil(static_cast<double>(size.rows) / options.batch);
  const double pass_up = size.rows * (gibbs_step_seconds(size.inputs, size.units, 0.3) + 1e-7);
  return 2e-3 + updates * update_seconds(size, options, flip_factor(updates)) + pass_up;
}

double training_bytes(const TrainingSize& size, const TrainingOptions& options) {
  const double weights = whole_panels(size.inputs) * whole_panels(size.units);
  const double sides = whole_panels(size.inputs) + whole_panels(size.units);
  const double chains = std::min(options.batch, size.rows) + options.chains + 1024;
  const size_t threads = most_training_threads(size, options);
  const double copies = (threads - 1) * replica_bytes(size, options);
  // Weights are held plain, in panels, rounded twice, and in a checkpoint or the results.
  // Tempering adds the average, the copies that decay makes, and rows as floats for the metric.
  const double tempering = options.tempered() ? 40 * weights + 10'000 * sides : 0;
  return tempering + weights * (options.momentum == 0 ? 24 : 36) + chains * (10 * sides + 1024) +
         size.rows * (sides / 2 + 8) + copies;
}

double training_trial(TrainingSize size, TrainingOptions options) {
  // The tempered method spends its time in the same kernels.
  if (options.tempered()) options = {TrainingMethod::pcd, options.steps, options.chains};
  size = {std::min({size.rows, options.batch, size_t{256}}), std::min<size_t>(size.inputs, 2048),
          std::min<size_t>(size.units, 2048), size.on_data};
  options.steps = std::min<size_t>(options.steps, 20);
  const Rbm rbm{Matrix<float>(size.inputs, size.units),
                std::vector(size.inputs, bias_for(input_flips(size))),
                std::vector(size.units, bias_for(hidden_flips))};
  Random random(RandomKey{});
  BitMatrix data(size.rows, size.inputs);
  for (size_t row = 0; row < size.rows; ++row) {
    for (size_t i = 0; i < size.inputs; ++i) data.set(row, i, random.bernoulli(0.25));
  }
  ContrastiveState state(rbm, data, options, RandomKey{});
  ContrastiveMethod method(state, data, options);
  const std::vector<size_t> rows = random.permutation(size.rows);
  std::vector<double> times(15);
  for (double& seconds : times) {
    const Stopwatch watch;
    method.update(rows, 0);
    seconds = watch.seconds();
  }
  std::ranges::sort(times);
  return times[times.size() / 2] / update_seconds(size, options, 1);
}

}  // namespace abstrata

#include "network/training.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "network/learning/contrastive.h"
#include "network/learning/tempered.h"

namespace abstrata {
namespace {

double weight_rms(const PanelledRbm& rbm) {
  const Rbm plain = rbm.plain();
  double sum = 0;
  for (const double weight : plain.weights.values) sum += weight * weight;
  return std::sqrt(sum / plain.weights.values.size());
}

void extend_curve(const RoundedRbm& model, const PanelledRbm& rbm, const BitMatrix& data,
                  size_t epoch, RandomKey key, LearningCurve& curve) {
  const BitMatrix rows = some_rows(data, 1024, key.with("watched"));
  std::vector<RandomLanes> streams = chain_streams(rows.rows(), key.with("curve").with(epoch));
  Chains chains(model, streams);
  chains.visible = rows;
  chains.gibbs(1);
  const std::span<uint64_t> changed = chains.visible.words();
  for (size_t i = 0; i < changed.size(); ++i) changed[i] ^= rows.words()[i];
  const double count = rows.rows();
  curve.epochs.push_back(static_cast<int64_t>(epoch));
  curve.reconstruction.push_back(count_ones(changed) / count / model.inputs());
  curve.activity.push_back(count_ones(chains.hidden.words()) / count / model.units());
  curve.weight_rms.push_back(weight_rms(rbm));
}

void extend_likelihood_curve(const RoundedRbm& model, double log_z, const TrainingRows& rows,
                             RandomKey key, LikelihoodCurve& curve) {
  const auto mean_log_p = [&](const BitMatrix& all) {
    const std::vector<double> values =
        log_weights(model, some_rows(all, 10'000, key.with("scored")));
    return std::accumulate(values.begin(), values.end(), 0.0) / values.size() - log_z;
  };
  curve.log_z.push_back(log_z);
  curve.train.push_back(mean_log_p(rows.train));
  if (rows.test != nullptr) curve.test.push_back(mean_log_p(*rows.test));
}

/// How far training has come.
struct Progress {
  LearningCurve curve;
  size_t epoch = 0;
  size_t row = 0;

  void serialise(auto& archive) { archive(curve, epoch, row); }
};

/// Goes on to the end of the last epoch. `update` takes the epoch's remaining rows, and returns how
/// many it has used. `measure` extends the curve.
void run_epochs(Progress& progress, size_t rows, size_t epochs, RandomKey key,
                Checkpoint& checkpoint, const auto& update, const auto& measure,
                const EpochWatcher& watch, const std::function<Rbm()>& result) {
  const std::vector<int64_t> points = curve_epochs(epochs);
  for (;; ++progress.epoch, progress.row = 0) {
    const size_t point = progress.curve.epochs.size();
    if (point < points.size() && points[point] == static_cast<int64_t>(progress.epoch)) measure();
    if (progress.epoch == epochs || (watch && !watch(progress.epoch, result))) return;
    const auto order = Random(key.with("shuffle").with(progress.epoch)).permutation(rows);
    while (progress.row < rows) {
      progress.row += update(std::span(order).subspan(progress.row));
      checkpoint.reach();
    }
  }
}

TrainedLayer train_contrastive(const Rbm& start, const BitMatrix& data,
                               const TrainingOptions& options, RandomKey key,
                               Checkpoint& checkpoint, const EpochWatcher& watch) {
  ContrastiveState state(start, data, options, key);
  Progress progress;
  const auto tracked = checkpoint.track("training", state, progress);
  ContrastiveMethod method(state, data, options);
  const auto update = [&](std::span<const size_t> left) {
    const size_t size = std::min(options.batch, left.size());
    const double done =
        (progress.epoch + static_cast<double>(progress.row) / data.rows()) / options.epochs;
    method.update(left.first(size),
                  options.rate + done * (options.final_rate.value_or(options.rate) - options.rate));
    return size;
  };
  const auto measure = [&] {
    extend_curve(method.model(), state.learner.rbm, data, progress.epoch, key, progress.curve);
  };
  run_epochs(progress, data.rows(), options.epochs, key, checkpoint, update, measure, watch,
             [&] { return state.learner.rbm.plain(); });
  LayerResponse response = pass_up(method.model(), data, key.with("states"), checkpoint);
  return {state.learner.rbm.plain(), progress.curve, std::move(response),
          method.model().scale().step()};
}

TrainedLayer train_tempered(const Rbm& start, const TrainingRows& rows,
                            const TrainingOptions& options, RandomKey key, Checkpoint& checkpoint,
                            const EpochWatcher& watch) {
  const BitMatrix& data = rows.train;
  TemperedState state(start, data, options, key);
  Progress progress;
  TrainedLayer layer;
  const auto tracked =
      checkpoint.track("tempered training", state, progress, layer.likelihood, layer.test_states);
  TemperedMethod method(state, data, options, checkpoint);
  const auto update = [&](std::span<const size_t> left) {
    // An epoch's batches differ by one row at most.
    const size_t batches = (left.size() + options.batch - 1) / options.batch;
    const size_t size = (left.size() + batches - 1) / batches;
    method.update(left.first(size));
    return size;
  };
  const auto measure = [&] {
    const auto [rbm, log_z] = method.result();
    const RoundedRbm model(rbm, state.average.model().scale());
    extend_curve(model, rbm, data, progress.epoch, key, progress.curve);
    extend_likelihood_curve(model, log_z, rows, key, layer.likelihood);
  };
  run_epochs(progress, data.rows(), options.epochs, key, checkpoint, update, measure, watch,
             [&] { return method.result().rbm.plain(); });
  layer.rbm = method.result().rbm.plain();
  const RoundedRbm model(layer.rbm);
  if (rows.test != nullptr && layer.test_states.rows() == 0) {
    layer.test_states = pass_up(model, *rows.test, key.with("test states"), checkpoint).states;
  }
  layer.response = pass_up(model, data, key.with("states"), checkpoint);
  layer.curve = progress.curve;
  layer.weight_step = model.scale().step();
  return layer;
}

}  // namespace

std::vector<int64_t> curve_epochs(size_t epochs) {
  std::vector<int64_t> points;
  for (size_t epoch = 0; epoch < epochs; epoch += 1 + epoch / 10) points.push_back(epoch);
  points.push_back(epochs);
  return points;
}

TrainedLayer train_layer(const Rbm& start, const TrainingRows& rows, const TrainingOptions& options,
                         RandomKey key, Checkpoint& checkpoint, const EpochWatcher& watch) {
  TrainedLayer layer = options.tempered()
                           ? train_tempered(start, rows, options, key, checkpoint, watch)
                           : train_contrastive(start, rows.train, options, key, checkpoint, watch);
  for (int64_t& epoch : layer.curve.epochs) epoch += static_cast<int64_t>(options.epochs_before);
  return layer;
}

}  // namespace abstrata

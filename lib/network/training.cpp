#include "network/training.h"

#include <algorithm>
#include <cmath>

#include "network/learning/contrastive.h"

namespace abstrata {
namespace {

double weight_rms(const PanelledRbm& rbm) {
  const Rbm plain = rbm.plain();
  double sum = 0;
  for (const double weight : plain.weights.values) sum += weight * weight;
  return std::sqrt(sum / plain.weights.values.size());
}

void extend_curve(const RoundedRbm& model, const PanelledRbm& rbm, const BitMatrix& rows,
                  size_t epoch, RandomKey key, LearningCurve& curve) {
  std::vector<RandomLanes> streams = chain_streams(rows.rows(), key.with(epoch));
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

/// `progress` goes from 0 to 1.
double rate_at(const TrainingOptions& options, double progress) {
  return options.rate + progress * (options.final_rate.value_or(options.rate) - options.rate);
}

}  // namespace

std::vector<int64_t> curve_epochs(size_t epochs) {
  std::vector<int64_t> points;
  for (size_t epoch = 0; epoch < epochs; epoch += 1 + epoch / 10) points.push_back(epoch);
  points.push_back(epochs);
  return points;
}

TrainedLayer train_layer(const Rbm& start, const BitMatrix& data, const TrainingOptions& options,
                         RandomKey key, Checkpoint& checkpoint) {
  ContrastiveState state(start, data, options, key);
  LearningCurve curve;
  size_t epoch = 0;
  size_t row = 0;
  const auto tracked = checkpoint.track("training", state, curve, epoch, row);

  ContrastiveMethod method(state, data, options);
  const BitMatrix watched = select_rows(
      data, Random(key.with("watched")).subset(data.rows(), std::min<size_t>(data.rows(), 1024)));
  const std::vector<int64_t> points = curve_epochs(options.epochs);
  for (;; ++epoch, row = 0) {
    const size_t point = curve.epochs.size();
    if (point < points.size() && points[point] == static_cast<int64_t>(epoch)) {
      extend_curve(method.model(), state.learner.rbm, watched, epoch, key.with("curve"), curve);
    }
    if (epoch == options.epochs) break;
    const auto order = Random(key.with("shuffle").with(epoch)).permutation(data.rows());
    while (row < data.rows()) {
      const size_t size = std::min(options.batch, data.rows() - row);
      const double progress = (epoch + static_cast<double>(row) / data.rows()) / options.epochs;
      method.update(std::span(order).subspan(row, size), rate_at(options, progress));
      row += size;
      checkpoint.reach();
    }
  }
  LayerResponse response = pass_up(method.model(), data, key.with("states"), checkpoint);
  return {state.learner.rbm.plain(), curve, std::move(response), method.model().scale().step()};
}

}  // namespace abstrata

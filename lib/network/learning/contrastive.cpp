#include "network/learning/contrastive.h"

#include <algorithm>

#include "network/cost.h"

namespace abstrata {
namespace {

std::unique_ptr<ModelSampler> contrastive_sampler(ContrastiveState& state,
                                                  const TrainingOptions& options) {
  if (options.method == TrainingMethod::cd) return std::make_unique<ChainsFromData>(options.steps);
  return std::make_unique<PersistentChains>(state.persistent, options.steps);
}

}  // namespace

ContrastiveState::ContrastiveState(const Rbm& start, const BitMatrix& data,
                                   const TrainingOptions& options, RandomKey key)
    : learner(start, options.momentum != 0),
      streams(chain_streams(std::min(options.batch, data.rows()), key.with("chains"))) {
  if (options.method == TrainingMethod::pcd) {
    persistent = some_rows(data, streams.size(), key.with("starts"));
  }
}

ContrastiveMethod::ContrastiveMethod(ContrastiveState& state, const BitMatrix& data,
                                     const TrainingOptions& options)
    : options_(options),
      whole_batch_(state.streams.size()),
      sampler_(contrastive_sampler(state, options)),
      trainer_(state.learner, data, *sampler_, {state.streams},
               most_training_threads(
                   {data.rows(), data.columns(), state.learner.rbm.hidden_bias.size()}, options)) {
  if (options.centred) input_means_ = column_means(data);
}

void ContrastiveMethod::update(std::span<const size_t> rows, double rate) {
  // The mean over a few left-over rows is too noisy for a whole step. They count as rows of a whole
  // batch do.
  if (2 * rows.size() < whole_batch_) rate *= static_cast<double>(rows.size()) / whole_batch_;
  BatchGradient gradient(trainer_.sample(rows));
  if (options_.centred) gradient.centre(input_means_);
  trainer_.ascend(gradient.direction(),
                  {static_cast<float>(rate), static_cast<float>(options_.momentum),
                   static_cast<float>(options_.weight_decay)});
}

}  // namespace abstrata

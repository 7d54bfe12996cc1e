#include "network/trainer.h"

#include <algorithm>

#include "core/threads.h"

namespace abstrata {
namespace {

/// Below some 30 microseconds of work each, further threads cost more than they save.
size_t useful_threads(const RoundedRbm& model, size_t half_steps, size_t most) {
  const size_t work = model.inputs() * model.units() * half_steps;
  return std::clamp<size_t>(work / 16'000'000, 1, std::min(most, thread_count()));
}

void ascend_bias(std::span<const float> gradient, AscentRule rule, std::vector<float>& bias,
                 std::vector<float>& velocity) {
  for (size_t i = 0; i < bias.size(); ++i) {
    velocity[i] = rule.momentum * velocity[i] + rule.rate * gradient[i];
    bias[i] += velocity[i];
  }
}

}  // namespace

TrainingState::TrainingState(const Rbm& start, const BitMatrix& data,
                             const TrainingOptions& options, RandomKey key)
    : rbm(start), streams(chain_streams(std::min(options.batch, data.rows()), key.with("chains"))) {
  if (options.momentum != 0) velocity.weights = Panels<float>(rbm.weights.rows(), start.units());
  velocity.visible_bias.resize(start.inputs());
  velocity.hidden_bias.resize(start.units());
  if (options.persistent) {
    persistent = select_rows(data, Random(key.with("starts")).subset(data.rows(), streams.size()));
  }
}

Trainer::Trainer(TrainingState& state, const BitMatrix& data, const TrainingOptions& options)
    : state_(state), data_(data), options_(options), model_(state.rbm, state.scale) {
  if (options.centred) input_means_ = column_means(data);
  const size_t half_steps = state.streams.size() * (2 * options.steps + 1);
  workspaces_.resize(useful_threads(model_, half_steps, state.rbm.weights.panels()));
}

void Trainer::update(std::span<const size_t> rows, double rate) {
  Batch& batch = batch_of(rows.size());
  parallel_for(batch.shares.size(),
               [&](size_t share) { sample(batch.shares[share], rows, batch.samples); });
  BatchGradient gradient(batch.samples);
  if (options_.centred) gradient.centre(input_means_);
  ascend(gradient, {static_cast<float>(rate), static_cast<float>(options_.momentum),
                    static_cast<float>(options_.weight_decay)});
}

Trainer::Batch& Trainer::batch_of(size_t size) {
  for (Batch& batch : batches_) {
    if (batch.samples.data_rows() == size) return batch;
  }
  Batch batch{BatchSamples(size, model_.inputs(), model_.units())};
  // Shares of at most 128 chains keep their fields in the cache through all the steps.
  const size_t threads = useful_threads(model_, size * (2 * options_.steps + 1), (size + 3) / 4);
  const size_t shares = threads * ((size - 1) / (128 * threads) + 1);
  for (size_t share = 0; share < shares; ++share) {
    const size_t first = size * share / shares;
    const size_t count = size * (share + 1) / shares - first;
    batch.shares.push_back(
        {first, Chains(model_, std::span(state_.streams).subspan(first, count))});
  }
  return batches_.emplace_back(std::move(batch));
}

void Trainer::sample(Share& share, std::span<const size_t> rows, BatchSamples& samples) {
  Chains& chains = share.chains;
  const auto record = [&](size_t first, int sign) -> const Panels<int16_t>& {
    const Panels<int16_t>& fields = chains.hidden_fields();
    copy_rows(chains.visible, 0, chains.count(), samples.visible, first);
    draw_probabilities(fields, model_.scale(), chains.streams(), sign * largest_term,
                       samples.hidden, first);
    return fields;
  };

  for (size_t chain = 0; chain < chains.count(); ++chain) {
    copy_rows(data_, rows[share.first + chain], 1, chains.visible, chain);
  }
  chains.forget_fields();
  const Panels<int16_t>& data_fields = record(share.first, 1);
  if (options_.persistent) {
    copy_rows(state_.persistent, share.first, chains.count(), chains.visible, 0);
    chains.forget_fields();
    chains.gibbs(options_.steps);
    copy_rows(chains.visible, 0, chains.count(), state_.persistent, share.first);
  } else {
    chains.draw_hidden(data_fields);
    chains.draw_visible(chains.visible_fields());
    chains.gibbs(options_.steps - 1);
  }
  record(rows.size() + share.first, -1);
}

void Trainer::ascend(const BatchGradient& gradient, AscentRule rule) {
  PanelledRbm& rbm = state_.rbm;
  const size_t workers = workspaces_.size();
  const size_t panels = rbm.weights.panels();
  model_.begin(workers);
  parallel_for(workers, [&](size_t worker) {
    for (size_t panel = panels * worker / workers; panel < panels * (worker + 1) / workers;
         ++panel) {
      ascend_panel(gradient.weights(), rule, panel, rbm.weights, state_.velocity.weights,
                   workspaces_[worker]);
      model_.round(rbm, panel, worker);
    }
  });
  ascend_bias(gradient.visible_bias, rule, rbm.visible_bias, state_.velocity.visible_bias);
  ascend_bias(gradient.hidden_bias, rule, rbm.hidden_bias, state_.velocity.hidden_bias);
  model_.finish(rbm);
  state_.scale = model_.scale();
}

}  // namespace abstrata

#include "network/trainer.h"

#include <algorithm>
#include <exception>

#include "core/stopwatch.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// Calls `first(index)` for each index below `count`, and when all are done, `second(index)`.
/// Unlike with `parallel_for`, an index keeps its thread from call to call, and so its data stays
/// cached.
void in_two_stages(size_t count, const auto& first, const auto& second) {
  if (count == 1) {
    first(0);
    second(0);
    return;
  }
  std::exception_ptr failure;
#pragma omp parallel
  for (const bool is_first : {true, false}) {
#pragma omp for schedule(static, 1)
    for (size_t index = 0; index < count; ++index) {
      try {
        is_first ? first(index) : second(index);
      } catch (...) {
#pragma omp critical
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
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
    : Learner{PanelledRbm(start)},
      streams(chain_streams(std::min(options.batch, data.rows()), key.with("chains"))) {
  if (options.momentum != 0) velocity.weights = Panels<float>(rbm.weights.rows(), start.units());
  velocity.visible_bias.resize(start.inputs());
  velocity.hidden_bias.resize(start.units());
  if (options.persistent) {
    persistent = select_rows(data, Random(key.with("starts")).subset(data.rows(), streams.size()));
  }
}

size_t most_training_threads(size_t inputs, size_t units, const TrainingOptions& options) {
  // A thread must have some 30 microseconds of sampling, and enough chains and steps to outweigh
  // the work that every thread repeats.
  const double half_steps = options.batch * (2.0 * options.steps + 1);
  const double most =
      std::min({half_steps * inputs * units / 3e7, half_steps / 80, options.batch / 4.0,
                options.steps + 1.0, 1 + 1e9 / training_thread_bytes(inputs, units, options)});
  return static_cast<size_t>(std::max(most, 1.0));
}

double training_thread_bytes(size_t inputs, size_t units, const TrainingOptions& options) {
  return (options.momentum == 0 ? 8.0 : 12.0) * whole_panels(inputs) * whole_panels(units);
}

Trainer::Trainer(TrainingState& state, const BitMatrix& data, const TrainingOptions& options)
    : state_(state), data_(data), options_(options) {
  if (options.centred) input_means_ = column_means(data);
  options_.batch = state.streams.size();
  replicas_.push_back({state, RoundedRbm(state.rbm, state.scale)});
  const size_t threads =
      std::min(thread_count(), most_training_threads(model().inputs(), model().units(), options_));
  copies_.assign(threads - 1, static_cast<const Learner&>(state));
  for (Learner& copy : copies_) replicas_.push_back({copy, model()});
}

double Trainer::update(std::span<const size_t> rows, double rate, bool alone) {
  const size_t count = alone ? 1 : threads();
  for (size_t i = 1; i < count && !replicas_current_; ++i) {
    replicas_[i].learner = replicas_[0].learner;
    replicas_[i].model = model();
  }
  replicas_current_ = !alone;

  Batch& batch = batch_of(rows.size(), std::min(count, rows.size()));
  double working_seconds = 0;
  const auto sample_shares = [&](size_t replica) {
    const Stopwatch watch;
    for (Share& share : batch.shares) {
      if (share.replica == replica) sample(share, rows, batch.samples);
    }
    if (replica == 0) working_seconds += watch.seconds();
  };
  in_two_stages(count, sample_shares, [&](size_t replica) {
    const Stopwatch watch;
    ascend(replicas_[replica], batch.samples, rate);
    if (replica == 0) working_seconds += watch.seconds();
  });
  return working_seconds;
}

Trainer::Batch& Trainer::batch_of(size_t size, size_t threads) {
  for (Batch& batch : batches_) {
    if (batch.samples.data_rows() == size && batch.threads == threads) return batch;
  }
  Batch batch{threads, BatchSamples(size, model().inputs(), model().units())};
  // Shares of at most 128 chains keep their fields in the cache through all the steps.
  const size_t shares = threads * ((size - 1) / (128 * threads) + 1);
  for (size_t share = 0; share < shares; ++share) {
    const size_t first = size * share / shares;
    const auto streams =
        std::span(state_.streams).subspan(first, size * (share + 1) / shares - first);
    batch.shares.push_back(
        {share % threads, first, Chains(replicas_[share % threads].model, streams)});
  }
  return batches_.emplace_back(std::move(batch));
}

void Trainer::sample(Share& share, std::span<const size_t> rows, BatchSamples& samples) {
  Chains& chains = share.chains;
  const FieldScale scale = replicas_[share.replica].model.scale();
  const auto record = [&](size_t first, int sign) -> const Panels<int16_t>& {
    const Panels<int16_t>& fields = chains.hidden_fields();
    copy_rows(chains.visible, 0, chains.count(), samples.visible, first);
    draw_probabilities(fields, scale, chains.streams(), sign * largest_term, samples.hidden, first);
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
    chains.draw_visible();
    chains.gibbs(options_.steps - 1);
  }
  record(rows.size() + share.first, -1);
}

void Trainer::ascend(Replica& replica, const BatchSamples& samples, double rate) const {
  BatchGradient gradient(samples);
  if (options_.centred) gradient.centre(input_means_);
  const AscentRule rule{static_cast<float>(rate), static_cast<float>(options_.momentum),
                        static_cast<float>(options_.weight_decay)};
  auto& [rbm, velocity, scale] = replica.learner;
  for (size_t panel = 0; panel < rbm.weights.panels(); ++panel) {
    ascend_panel(gradient.weights(), rule, panel, rbm.weights, velocity.weights, replica.workspace);
    replica.model.round(rbm, panel);
  }
  ascend_bias(gradient.visible_bias, rule, rbm.visible_bias, velocity.visible_bias);
  ascend_bias(gradient.hidden_bias, rule, rbm.hidden_bias, velocity.hidden_bias);
  replica.model.finish(rbm);
  scale = replica.model.scale();
}

}  // namespace abstrata

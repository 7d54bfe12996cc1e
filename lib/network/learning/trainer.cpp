#include "network/learning/trainer.h"

namespace abstrata {
namespace {

void ascend_bias(std::span<const float> gradient, AscentRule rule, std::vector<float>& bias,
                 std::vector<float>& velocity) {
  for (size_t i = 0; i < bias.size(); ++i) {
    velocity[i] = rule.momentum * velocity[i] + rule.rate * gradient[i];
    bias[i] += velocity[i];
  }
}

}  // namespace

const BatchSamples& Trainer::sample(std::span<const size_t> rows) {
  if (samples_.data_rows != rows.size()) {
    samples_ = {rows.size(), streams_.chains_for(rows.size()), model().inputs(), model().units()};
  }
  team_.for_each_share(rows.size(), [&](Share& share) {
    for (size_t i = 0; i < share.rows.count(); ++i) {
      copy_rows(data_, rows[share.first_row + i], 1, share.rows.visible, i);
    }
    share.rows.forget_fields();
    const Panels<int16_t>& data_fields = record(share.rows, share.first_row, 1);
    sampler_.draw(share.chains(), share.first_chain, data_fields);
    record(share.chains(), rows.size() + share.first_chain, -1);
  });
  return samples_;
}

/// Copies the chains to the samples, from row `first` on, and returns their hidden fields.
const Panels<int16_t>& Trainer::record(Chains& chains, size_t first, int sign) {
  const Panels<int16_t>& fields = chains.hidden_fields();
  copy_rows(chains.visible, 0, chains.count(), samples_.visible, first);
  draw_probabilities(fields, model().scale(), chains.streams(), sign * largest_term,
                     samples_.hidden, first);
  return fields;
}

void Trainer::ascend(const AscentDirection& direction, AscentRule rule) {
  team_.for_each_replica([&](Replica& replica) {
    auto& [rbm, velocity, scale] = replica.learner;
    for (size_t panel = 0; panel < rbm.weights.panels(); ++panel) {
      for (const Gradient& part : direction.weights) {
        ascend_panel(part, rule, panel, rbm.weights, velocity.weights, replica.workspace);
      }
      replica.model.round(rbm, panel);
    }
    ascend_bias(direction.visible_bias, rule, rbm.visible_bias, velocity.visible_bias);
    ascend_bias(direction.hidden_bias, rule, rbm.hidden_bias, velocity.hidden_bias);
    replica.model.finish(rbm);
    scale = replica.model.scale();
  });
}

}  // namespace abstrata

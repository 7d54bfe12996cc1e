#include "network/sampling/population.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/fields/blending.h"
#include "kernels/fields/softplus.h"
#include "network/sampling/chains.h"
#include "system/threads.h"

namespace abstrata {
namespace {

constexpr size_t states_in_group = 128;

/// Calls `work(first, count)` for each group of `size` states.
void for_each_state_group(size_t size, const RoundedRbm& model, const auto& work) {
  const size_t groups = (size + states_in_group - 1) / states_in_group;
  parallel_for_unless_brief(size * (100 + model.inputs() * model.units() / 500), groups,
                            [&](size_t group) {
                              const size_t first = group * states_in_group;
                              work(first, std::min(states_in_group, size - first));
                            });
}

/// Writes the log weights of `rows`, whose hidden `fields` are at hand.
void score_rows(const RoundedRbm& model, const BitMatrix& rows, const Panels<int16_t>& fields,
                std::span<double> scores) {
  std::ranges::fill(scores, 0);
  add_softplus_sums(fields, model.scale(), scores);
  add_selected(model.down().offset, rows, model.scale().step(), scores);
}

void move_towards(std::span<float> values, std::span<const float> target, float fraction) {
  if (fraction == 1) {
    std::ranges::copy(target, values.begin());
    return;
  }
#pragma omp simd
  for (size_t i = 0; i < values.size(); ++i) values[i] += fraction * (target[i] - values[i]);
}

}  // namespace

std::vector<double> log_weights(const RoundedRbm& model, const BitMatrix& rows) {
  std::vector<double> scores(rows.rows());
  for_each_state_group(rows.rows(), model, [&](size_t first, size_t count) {
    BitMatrix group(count, rows.columns());
    copy_rows(rows, first, count, group, 0);
    RowSums fields(model.up(), group);
    score_rows(model, group, fields.update(model.up(), group),
               std::span(scores).subspan(first, count));
  });
  return scores;
}

Population::Population(const std::vector<float>& visible_bias, size_t units, size_t size,
                       RandomKey key)
    : key_(key),
      rbm_(Rbm{Matrix<float>(visible_bias.size(), units), visible_bias, std::vector<float>(units)}),
      model_(rbm_),
      states_(size, visible_bias.size()),
      scores_(size),
      weights_(size, 1.0 / size) {
  // A row of zeros has the hidden units' share of Z, as the scores count it.
  log_z_ = log_weights(model_, BitMatrix(1, model_.inputs())).front();
  for (size_t i = 0; i < model_.inputs(); ++i) {
    log_z_ += std::log1p(std::exp(model_.down().offset(0, i) * model_.scale().step()));
  }
  advance(1);
}

Population::Population(const PanelledRbm& rbm, BitMatrix states, RandomKey key)
    : key_(key),
      rbm_(rbm),
      model_(rbm_),
      states_(std::move(states)),
      scores_(log_weights(model_, states_)),
      weights_(states_.rows(), 1.0 / states_.rows()) {}

double Population::move(const PanelledRbm& target, double fraction, size_t steps) {
  const auto share = static_cast<float>(fraction);
  const size_t size = rbm_.weights.rows() * panel_width;
  for (size_t panel = 0; panel < rbm_.weights.panels(); ++panel) {
    move_towards({rbm_.weights.line(panel, 0), size}, {target.weights.line(panel, 0), size}, share);
    model_.round(rbm_, panel);
  }
  move_towards(rbm_.visible_bias, target.visible_bias, share);
  move_towards(rbm_.hidden_bias, target.hidden_bias, share);
  model_.finish(rbm_);
  ++moves_;
  return reweigh(advance(steps));
}

void Population::anneal(const PanelledRbm& target, double length, size_t steps,
                        Checkpoint& checkpoint) {
  // Rounding the weights gives every move some length, so the stride needs a floor.
  constexpr double least_stride = 1e-3;
  double left = 1;
  double stride = length / 4;
  const auto tracked = checkpoint.track("anneal", left, stride);
  while (left > 0) {
    stride = std::min(stride, left);
    const double found = move(target, stride / left, steps);
    left -= stride;
    stride = std::max(least_stride, stride * length / std::max(found, length / 2));
    checkpoint.reach();
  }
}

std::vector<size_t> Population::draw(size_t count, Random& random) const {
  std::vector<size_t> chosen(count);
  const double offset = random.uniform();
  size_t state = 0;
  double passed = weights_[0];
  for (size_t i = 0; i < count; ++i) {
    while (passed < (i + offset) / count && state + 1 < weights_.size())
      passed += weights_[++state];
    chosen[i] = state;
  }
  random.shuffle(std::span(chosen));
  return chosen;
}

/// Makes Gibbs steps in the new model. Returns how it has changed the scores of the old states.
std::vector<double> Population::advance(size_t steps) {
  std::vector<double> changes(scores_.size());
  for_each_state_group(scores_.size(), model_, [&](size_t first, size_t count) {
    std::vector<RandomLanes> streams = chain_streams(count, key_.with(moves_).with(first));
    Chains chains(model_, streams);
    copy_rows(states_, first, count, chains.visible, 0);
    const Panels<int16_t>& fields = chains.hidden_fields();
    score_rows(model_, chains.visible, fields, std::span(changes).subspan(first, count));
    for (size_t i = first; i < first + count; ++i) changes[i] -= scores_[i];
    chains.draw_hidden(fields);
    chains.draw_visible();
    chains.gibbs(steps - 1);
    score_rows(model_, chains.visible, chains.hidden_fields(),
               std::span(scores_).subspan(first, count));
    copy_rows(chains.visible, 0, count, states_, first);
  });
  return changes;
}

double Population::reweigh(const std::vector<double>& changes) {
  const double mean = std::inner_product(changes.begin(), changes.end(), weights_.begin(), 0.0);
  const double largest = std::ranges::max(changes);
  double variance = 0;
  for (size_t i = 0; i < changes.size(); ++i) {
    variance += weights_[i] * (changes[i] - mean) * (changes[i] - mean);
    weights_[i] *= std::exp(changes[i] - largest);
  }
  const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  log_z_ += largest + std::log(total);
  for (double& weight : weights_) weight /= total;

  // Resampling adds noise, so it waits until the weights have cost 30% of the states.
  const size_t size = weights_.size();
  if (0.7 * size * std::inner_product(weights_.begin(), weights_.end(), weights_.begin(), 0.0) >
      1) {
    Random random(key_.with(moves_).with("resample"));
    const std::vector<size_t> kept = draw(size, random);
    states_ = select_rows(states_, kept);
    const std::vector<double> before = scores_;
    for (size_t i = 0; i < size; ++i) scores_[i] = before[kept[i]];
    std::ranges::fill(weights_, 1.0 / size);
  }
  return std::sqrt(variance);
}

}  // namespace abstrata

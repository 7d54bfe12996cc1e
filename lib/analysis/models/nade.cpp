#include "analysis/models/nade.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "kernels/floats/rmsprop.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// A column of ones, and then the columns of `order`.
BitMatrix nade_inputs(const BitMatrix& rows, const std::vector<size_t>& order) {
  const BitMatrix columns = transposed(rows);
  BitMatrix inputs(order.size() + 1, rows.rows());
  for (size_t row = 0; row < rows.rows(); ++row) inputs.set(0, row, true);
  for (size_t i = 0; i < order.size(); ++i) {
    std::ranges::copy(columns.row(order[i]), inputs.row(i + 1).begin());
  }
  return transposed(inputs);
}

std::vector<double> costs_of_inputs(const Nade& nade, const NadeWeights& weights,
                                    const BitMatrix& inputs) {
  constexpr size_t piece_rows = 8 * panel_width;
  std::vector<double> costs(whole_panels(inputs.rows()));
  parallel_for((costs.size() + piece_rows - 1) / piece_rows, [&](size_t piece) {
    NadeBatch batch(weights, panel_width);
    std::vector<size_t> members(panel_width);
    const size_t end = std::min((piece + 1) * piece_rows, costs.size());
    for (size_t first = piece * piece_rows; first < end; first += panel_width) {
      for (size_t i = 0; i < panel_width; ++i) members[i] = std::min(first + i, inputs.rows() - 1);
      batch.load(select_rows(inputs, members), nade.means);
      batch.predict(weights, nade.base, 0);
      batch.write_costs(0, std::span(costs).subspan(first).first<panel_width>());
    }
  });
  costs.resize(inputs.rows());
  return costs;
}

/// Makes a hidden unit the AND of the two members of a triplet that come first.
void aim_at_triplets(std::span<const HiddenTriplet> triplets, Nade& nade) {
  Panels<float>& weights = nade.weights.inputs;
  for (size_t h = 0; h < std::min(triplets.size(), weights.columns() * 7 / 8); ++h) {
    const std::array members{triplets[h].first, triplets[h].second, triplets[h].third};
    for (size_t input = 0; input < weights.rows(); ++input) weights(input, h) = 0;
    constexpr float size = 2;
    weights(0, h) = -size;
    for (size_t input = 1, found = 0; found < 2; ++input) {
      if (std::ranges::count(members, nade.order[input - 1]) == 0) continue;
      weights(input, h) = size;
      weights(0, h) += size * nade.means[input];
      ++found;
    }
  }
}

/// Independent units, with hidden units that nothing listens to yet.
Nade initial_nade(const BitMatrix& inputs, const std::vector<size_t>& order, const NadePlan& plan,
                  RandomKey key) {
  const size_t units = order.size();
  Nade nade{order, std::vector<float>(whole_panels(units + 1)),
            std::vector<float>(whole_panels(units)), NadeWeights(units, plan.hidden)};
  const std::vector<size_t> ones = column_counts(inputs);
  Random random(key);
  const double spread = 1 / std::sqrt(units);
  for (size_t unit = 0; unit < units; ++unit) {
    const double on = static_cast<double>(ones[unit + 1]) + 0.5;
    const double off = static_cast<double>(inputs.rows()) + 1 - on;
    // Strictly between 0 and 1, so that an input's sign tells its bit.
    nade.means[unit + 1] = std::min(static_cast<float>(on / (on + off)), 0.999999F);
    nade.base[unit] = static_cast<float>(std::log(on / off));
    for (size_t h = 0; h < plan.hidden; ++h) {
      nade.weights.inputs(unit, h) = static_cast<float>(spread * random.normal());
    }
  }
  aim_at_triplets(plan.triplets, nade);
  return nade;
}

/// Climbs the likelihood, one batch at a time.
class NadeTrainer {
 public:
  NadeTrainer(const Nade& start, const NadePlan& plan, size_t rows)
      : plan_(plan),
        noise_ratio_(std::sqrt(static_cast<double>(plan.batch) / static_cast<double>(rows))),
        batch_(start.weights, plan.batch),
        gradient_(start.order.size(), plan.hidden),
        square_(gradient_),
        weights_(start.weights),
        average_(start.weights) {}

  void step(const Nade& nade, const BitMatrix& inputs) {
    const size_t units = nade.order.size();
    const size_t nanoseconds = plan_.batch * units * (8 * plan_.hidden + units) / 160;
    ++steps_;
    batch_.load(inputs, nade.means);
    parallel_for_unless_brief(nanoseconds / 3, panels_for(plan_.batch), [&](size_t panel) {
      batch_.predict(weights_, nade.base, panel);
      batch_.find_errors(panel);
    });
    // The steps of all the direct weights into a unit add up, but a strong coupling must still
    // have time to grow.
    const double direct_speed = std::clamp(5 / std::sqrt(units), 0.5, 1.);
    const size_t hidden_panels = weights_.inputs.panels();
    parallel_for_unless_brief(nanoseconds, hidden_panels + weights_.direct.panels(), [&](size_t i) {
      if (i < hidden_panels) {
        batch_.add_hidden_gradient(weights_, i, gradient_);
        climb(&NadeWeights::inputs, i, 0, 1);
        climb(&NadeWeights::outputs, i, 0, 1);
      } else {
        const size_t panel = i - hidden_panels;
        batch_.add_direct_gradient(panel, gradient_);
        climb(&NadeWeights::direct, panel, panel * panel_width, direct_speed);
      }
    });
  }

  size_t steps() const { return steps_; }
  /// Over the last steps, which takes off much of their noise.
  const NadeWeights& average() const { return average_; }
  void serialise(auto& archive) { archive(steps_, square_, weights_, average_); }

 private:
  void climb(Panels<float> NadeWeights::*part, size_t panel, size_t first_row, double speed) {
    const auto steps = static_cast<double>(steps_);
    const auto share = [&](double least) { return static_cast<float>(std::max(least, 1 / steps)); };
    const double left = 1 - (steps - 1) / static_cast<double>(plan_.steps);
    const auto start = [&](NadeWeights& all) { return (all.*part).line(panel, first_row); };
    rmsprop_step({.rate = static_cast<float>(speed * plan_.rate * std::min(left, steps / 20)),
                  .square_share = share(0.005),
                  .average_share = share(std::min(1., 10 / steps)),
                  .pull = static_cast<float>(plan_.penalty * noise_ratio_),
                  .reach = 0.5},
                 {((weights_.*part).rows() - first_row) * panel_width, start(gradient_),
                  start(square_), start(weights_), start(average_)});
  }

  NadePlan plan_;
  double noise_ratio_;  // Of the gradient's mean over all the rows to its mean over a batch.
  size_t steps_ = 0;
  NadeBatch batch_;
  NadeWeights gradient_;
  NadeWeights square_;
  NadeWeights weights_;
  NadeWeights average_;
};

/// The rows of batch `step` in an endless series of shuffles.
class ShuffledBatches {
 public:
  ShuffledBatches(size_t rows, size_t size, RandomKey key) : rows_(rows), batch_(size), key_(key) {}

  const std::vector<size_t>& at(size_t step) {
    for (size_t i = 0; i < batch_.size(); ++i) {
      const size_t place = step * batch_.size() + i;
      if (place / rows_ != epoch_) {
        epoch_ = place / rows_;
        order_ = Random(key_.with(epoch_)).permutation(rows_);
      }
      batch_[i] = order_[place % rows_];
    }
    return batch_;
  }

 private:
  size_t rows_;
  std::vector<size_t> batch_;
  RandomKey key_;
  size_t epoch_ = SIZE_MAX;
  std::vector<size_t> order_;
};

}  // namespace

std::vector<double> nade_costs(const Nade& nade, const BitMatrix& rows) {
  return costs_of_inputs(nade, nade.weights, nade_inputs(rows, nade.order));
}

Nade fit_nade(const BitMatrix& rows, const BitMatrix& validation, const std::vector<size_t>& order,
              const NadePlan& plan, RandomKey key, Checkpoint& checkpoint) {
  constexpr size_t checks = 20;
  constexpr size_t patience = 4;
  const BitMatrix inputs = nade_inputs(rows, order);
  const BitMatrix checked = nade_inputs(validation, order);
  Nade best = initial_nade(inputs, order, plan, key.with("start"));
  const auto total_cost = [&](const NadeWeights& weights) {
    const std::vector<double> costs = costs_of_inputs(best, weights, checked);
    return std::accumulate(costs.begin(), costs.end(), 0.);
  };
  NadeTrainer trainer(best, plan, rows.rows());
  ShuffledBatches batches(rows.rows(), plan.batch, key.with("batches"));
  double least_cost = total_cost(best.weights);
  size_t failures = 0;
  const auto tracked = checkpoint.track("nade", trainer, best.weights, least_cost, failures);
  while (trainer.steps() < plan.steps && failures < patience) {
    trainer.step(best, select_rows(inputs, batches.at(trainer.steps())));
    if (trainer.steps() * checks % plan.steps < checks) {
      const double cost = total_cost(trainer.average());
      failures = cost < least_cost ? 0 : failures + 1;
      if (failures == 0) {
        least_cost = cost;
        best.weights = trainer.average();
      }
    }
    checkpoint.reach();
  }
  return best;
}

}  // namespace abstrata

#include "analysis/ising/fitting/learning.h"

#include <algorithm>

#include "analysis/ising/fitting/preconditioner.h"
#include "analysis/ising/fitting/rare_pairs.h"
#include "analysis/ising/fitting/tempered_chains.h"

namespace abstrata {
namespace {

/// The share of each preconditioned step that is taken.
class LearningRate {
 public:
  /// Rises over the first steps, and falls for good whenever the last step overshot by half.
  double next(const ByFeature& gradient, const ByFeature& step) {
    const double slope = dot(gradient, step);
    if (steps_ > 0 && dot(gradient, last_step_) < -0.5 * std::min(slope, last_slope_)) {
      rate_ *= 0.8;
    }
    last_step_ = step;
    last_slope_ = slope;
    return rate_ * std::min(static_cast<double>(++steps_) / 20, 1.0);
  }

  void serialise(auto& archive) { archive(rate_, steps_, last_step_, last_slope_); }

 private:
  double rate_ = 0.2;
  size_t steps_ = 0;
  ByFeature last_step_;
  double last_slope_ = 0;
};

/// Noise in the terms makes rows with many units on more likely, and the learning offsets that. So
/// the mean of noisy models is too quiet, and the steps must shrink before it is taken.
double settling(const LearningPlan& plan, size_t done) {
  const double left = 2 * static_cast<double>(plan.steps - done) / static_cast<double>(plan.steps);
  return plan.settles ? std::min(left * left, 1.0) : 1;
}

}  // namespace

IsingModel learn_by_sampling(const IsingTarget& target, const IsingModel& start,
                             const LearningPlan& plan, RandomKey key, Checkpoint& checkpoint) {
  const size_t samples = 64 * plan.chains.blocks * plan.chains.records;
  const double one_sample = 1 / static_cast<double>(samples);
  const IsingPreconditioner preconditioner(target, one_sample);
  const size_t unaveraged = (plan.settles ? 2 : 1) * plan.steps / 3;

  size_t done = 0;
  IsingModel model = start;
  IsingModel mean{zeros_like(start.terms)};
  SpinChains chains;
  TemperedChains tempered;
  LearningRate rate;
  RarePairs rare_pairs(target, 10 / target.rows + one_sample);
  const auto tracked =
      checkpoint.track("ising.learn", done, model, mean, chains, tempered, rate, rare_pairs);
  for (; done < plan.steps; ++done) {
    const SpinTables tables = tables_of(model, target.means);
    if (!plan.tempered && chains.count() == 0) {
      chains = anneal_population(tables, plan.chains, key, checkpoint).chains;
    }
    const BitSlices records = plan.tempered
                                  ? tempered.draw(tables, plan.chains, key.with(done), checkpoint)
                                  : record_chains(tables, plan.chains, chains, checkpoint);
    const ByFeature gradient = target.gradient(model, target.means_in(records));
    ByFeature step = preconditioner.step(gradient);
    rare_pairs.add_steps(gradient.pairs, step.pairs);
    // A count that is far too frequent needs a step of the ratio's logarithm, not of the ratio.
    for (double& change : step.counts) change = plan.settles ? std::max(change, -3.0) : 0;
    double share = plan.tempered ? 0 : rate.next(gradient, step);
    // The counts are too few for their noise to matter, and must keep up with the pairs.
    const double shrinkage = settling(plan, done);
    for (double& change : step.pairs.values) change *= shrinkage;
    if (plan.tempered) share = tempered.follow(step, dot(gradient, step));
    add_scaled(model.terms, share, step);
    if (done >= unaveraged) {
      add_scaled(mean.terms, 1 / static_cast<double>(plan.steps - unaveraged), model.terms);
    }
  }
  return mean;
}

}  // namespace abstrata

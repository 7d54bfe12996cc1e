#include "analysis/ising/learning.h"

#include <algorithm>

#include "analysis/ising/preconditioner.h"
#include "analysis/ising/rare_pairs.h"

namespace abstrata {
namespace {

/// The share of each preconditioned step that is taken.
class LearningRate {
 public:
  /// Rises over the first steps, and falls for good whenever the last step overshot by half.
  double next(const Matrix<double>& gradient, const Matrix<double>& step) {
    const double slope = triangle_dot(gradient, step);
    if (steps_ > 0 && triangle_dot(gradient, last_step_) < -0.5 * std::min(slope, last_slope_)) {
      rate_ *= 0.8;
    }
    last_step_ = step;
    last_slope_ = slope;
    return rate_ * std::min(static_cast<double>(++steps_) / 20, 1.0);
  }

  void serialise(auto& archive) { archive(rate_, steps_, last_step_, last_slope_); }

 private:
  double rate_ = 0.1;
  size_t steps_ = 0;
  Matrix<double> last_step_;
  double last_slope_ = 0;
};

}  // namespace

IsingModel learn_by_sampling(const IsingTarget& target, const IsingModel& start,
                             const LearningPlan& plan, RandomKey key, Checkpoint& checkpoint) {
  const size_t units = start.units();
  const size_t samples = 64 * plan.chains.blocks * plan.chains.records;
  const double one_sample = 1 / static_cast<double>(samples);
  const IsingPreconditioner preconditioner(target, one_sample);
  const size_t unaveraged = plan.steps / 3;

  size_t done = 0;
  IsingModel model = start;
  IsingModel mean{Matrix<double>(units, units)};
  SpinChains chains;
  LearningRate rate;
  RarePairs rare_pairs(target, 10 / target.rows + one_sample);
  const auto tracked = checkpoint.track("ising.learn", done, model, mean, chains, rate, rare_pairs);
  for (; done < plan.steps; ++done) {
    const SpinTables tables(model.terms, target.means);
    if (chains.count() == 0) {
      chains = anneal_forward(tables, units, plan.chains, key.with(done), checkpoint).chains;
    }
    const BitSlices records = record_chains(tables, plan.chains, chains, checkpoint);
    const Matrix<double> gradient = target.gradient(model, moments_of(records, samples));
    Matrix<double> step = preconditioner.step(gradient);
    rare_pairs.add_steps(gradient, step);
    add_scaled(model.terms, rate.next(gradient, step), step);
    if (done >= unaveraged) {
      add_scaled(mean.terms, 1 / static_cast<double>(plan.steps - unaveraged), model.terms);
    }
    if (plan.fresh) chains = {};
  }
  return mean;
}

}  // namespace abstrata

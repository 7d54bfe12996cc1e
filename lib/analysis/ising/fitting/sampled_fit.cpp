#include "analysis/ising/fitting/sampled_fit.h"

#include <algorithm>

#include "analysis/ising/fitting/effort.h"

namespace abstrata {
namespace {

enum class FitStage : size_t { approach, learn, check, done };

/// A stage, the ones that follow it up to a check, and how long they are.
struct FitRound {
  FitStage stage = FitStage::approach;
  IsingEffort effort;
  size_t steered = 0;  ///< How often the model has been steered since it was learnt.

  double seconds() const {
    return (stage <= FitStage::approach ? effort.seconds(effort.approach()) : 0) +
           (stage <= FitStage::learn ? effort.seconds(effort.learning()) : 0) +
           effort.check_seconds();
  }
};

/// The moments can pass while the entropy still drifts. Where more steps are cheap, they follow.
FitRound plan_after_pass(const IsingEffort& last, const IsingCheck& check, double seconds_left) {
  FitRound round{FitStage::learn, last};
  ++round.effort.learning_level;
  const bool drifts = std::abs(check.entropy_misfit) > 3 * check.entropy.error;
  const bool affordable = last.next_level_adds_steps() && round.seconds() <= seconds_left;
  return drifts && affordable ? round : FitRound{FitStage::done};
}

/// What would help after a failed check, as far as `seconds_left` allow.
FitRound plan_after_failure(const FitRound& failed, const IsingCheck& check, double seconds_left) {
  const IsingEffort& last = failed.effort;
  const bool steers = check.collective_error > 1 && failed.steered == 0;
  const double resolved = std::max(check.moment_noise, 1.0);
  // So large an error means that the learning's chains were stuck where the model is not.
  if (!steers && last.fresh == 0 && check.moment_error > 4 * resolved) {
    FitRound restart{FitStage::approach, last};
    restart.effort.learning_level = 0;
    restart.effort.fresh = 1;
    if (2 * restart.seconds() <= seconds_left) return restart;
  }
  FitRound round{FitStage::check, last};
  if (steers) {
    round.steered = failed.steered + 1;
  } else if (check.moment_error > resolved || check.collective_error > 1) {
    round.stage = FitStage::learn;
    ++round.effort.learning_level;
  }
  if (check.moment_noise > 1 || !check.directions_agree()) ++round.effort.check_level;
  if (round.seconds() > seconds_left) return {FitStage::done};
  // Each level halves the square of the noise, which should end well below 1.
  for (double square = check.moment_noise * check.moment_noise / 2;
       square > 0.6 && round.effort.check_level < last.check_level + 3; square /= 2) {
    FitRound longer = round;
    ++longer.effort.check_level;
    if (longer.seconds() > seconds_left) break;
    round = longer;
  }
  return round;
}

LearningPlan shortened(LearningPlan plan, double share) {
  plan.steps = static_cast<size_t>(std::max(share * static_cast<double>(plan.steps), 1.0));
  return plan;
}

bool improves_on(const IsingCheck& check, const IsingFit& best) {
  if (best.model.units() == 0 || check.converged()) return true;
  return !best.check.converged() &&
         std::hypot(check.moment_error, check.moment_noise) <
             std::hypot(best.check.moment_error, best.check.moment_noise);
}

}  // namespace

IsingFit fit_by_sampling(const IsingTarget& target, const BitMatrix& data,
                         std::optional<double> budget, size_t draws, RandomKey key,
                         Checkpoint& checkpoint) {
  FitRound round{.effort = {data.rows(), data.columns()}};
  const double allowed = budget.value_or(round.effort.default_budget());
  // A budget below even the first round shortens its learning. The check is always made.
  const double share = std::min(allowed / round.seconds(), 1.0);
  double seconds_left = allowed - round.seconds();
  const CollectiveModes modes(target, data);
  IsingModel model;
  IsingFit best;
  const auto tracked = checkpoint.track("ising.rounds", round, seconds_left, key, model, best);
  while (round.stage != FitStage::done) {
    if (round.stage == FitStage::approach) {
      model = learn_by_sampling(target, target.start(), shortened(round.effort.approach(), share),
                                key, checkpoint);
      round.stage = FitStage::learn;
    } else if (round.stage == FitStage::learn) {
      model = learn_by_sampling(target, model, shortened(round.effort.learning(), share), key,
                                checkpoint);
      round.stage = FitStage::check;
    } else {
      const IsingCheck check = check_by_sampling(model, target, modes, data, round.effort.check(),
                                                 std::max(draws, ising_draws(0)), key, checkpoint);
      if (improves_on(check, best)) best = {model, check};
      round = check.converged() ? plan_after_pass(round.effort, check, seconds_left)
                                : plan_after_failure(round, check, seconds_left);
      if (round.stage == FitStage::check && check.collective_error > 1) {
        model = modes.steered(model, check.drawn, check.collective_misses);
      }
      if (round.stage != FitStage::done) seconds_left -= round.seconds();
    }
    key = key.with("next stage");
  }
  return best;
}

}  // namespace abstrata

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
  size_t steered = 0;      ///< How often the model has been steered since it was learnt.
  double hoped_error = 0;  ///< If the last steering left more, another would not help.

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

/// The effort whose check should have about the noise `wanted`, as far as the failed `check` shows.
IsingEffort with_check_of_noise(double wanted, IsingEffort effort, const IsingCheck& check) {
  // The noise is itself rough, so the work grows by steps.
  double factor = std::min(std::pow(check.moment_noise / wanted, 2), 5.0);
  const double carrying = effective_share(check.log_z, 64 * effort.check().blocks);
  if (carrying < 0.1 || !check.directions_agree()) {
    effort.check_length *= 2;
    factor /= 2;
  }
  const double chains = factor * static_cast<double>(effort.check_chains);
  effort.check_chains = static_cast<size_t>(std::max(std::round(chains + 0.25), 1.0));
  return effort;
}

/// What would help after a failed check, as far as `seconds_left` allow.
FitRound plan_after_failure(const FitRound& failed, const IsingCheck& check, double seconds_left) {
  const IsingEffort& last = failed.effort;
  const double resolved = std::max(check.moment_noise, 1.0);
  const bool wrong = check.moment_error > resolved || check.collective_error > 1;
  const bool steers = wrong && failed.steered < 4 &&
                      (failed.steered == 0 || check.moment_error < failed.hoped_error);
  // A large error that is beyond steering means that the learning's chains were stuck.
  const bool lopsided = std::abs(check.log_z.value - check.log_z_reverse.value) > 1;
  if ((!steers || lopsided) && last.tempered == 0 && check.moment_error > 4 * resolved) {
    const FitRound restart{FitStage::approach, {last.rows, last.units, 0, 1}};
    if (2 * restart.seconds() <= seconds_left) return restart;
  }
  FitRound round = failed;
  // Steering leaves the noise of the check that guided it, and a part of the error. The next check
  // need only be sharp enough to see that.
  const double likely_error = steers ? std::hypot(check.moment_noise, check.moment_error / 4) : 0;
  round.effort = with_check_of_noise(std::max(0.7, likely_error / 2.5), last, check);
  if (steers) {
    ++round.steered;
    round.hoped_error = std::max(0.7 * check.moment_error, 2 * check.moment_noise);
  } else if (wrong) {
    round = {FitStage::learn, round.effort};
    ++round.effort.learning_level;
  }
  while (round.seconds() > seconds_left && 2 * round.effort.check_chains > last.check_chains + 1) {
    --round.effort.check_chains;
  }
  return round.seconds() <= seconds_left ? round : FitRound{FitStage::done};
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
      const size_t steered = round.steered;
      round = check.converged() ? plan_after_pass(round.effort, check, seconds_left)
                                : plan_after_failure(round, check, seconds_left);
      if (round.steered > steered) {
        model = modes.steered(model, check.drawn, check.collective_misses);
      }
      if (round.stage != FitStage::done) seconds_left -= round.seconds();
    }
    key = key.with("next stage");
  }
  return best;
}

}  // namespace abstrata

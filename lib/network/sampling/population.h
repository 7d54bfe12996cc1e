#pragma once

#include <vector>

#include "core/checkpoint.h"
#include "network/rounded_rbm.h"

namespace abstrata {

/// ln p(row) + ln Z for each row, under the rounded model, in nats.
std::vector<double> log_weights(const RoundedRbm& model, const BitMatrix& rows);

/// Weighted visible states in equilibrium with an RBM. They stay so, and keep count of ln Z, while
/// that RBM is moved in small steps: sequential Monte Carlo. The weights carry probability between
/// modes that no Gibbs chain crosses.
class Population {
 public:
  /// Starts at independent units with the biases given, and no weights.
  Population(const std::vector<float>& visible_bias, size_t units, size_t size, RandomKey key);

  /// Starts at `rbm`, as if `states` were drawn from it. Its ln Z is counted from 0.
  Population(const PanelledRbm& rbm, BitMatrix states, RandomKey key);

  /// Moves the RBM a `fraction` of the way to `target`, reweighs the states, and makes `steps`
  /// Gibbs steps. Returns the length of the move: the standard deviation of the change in ln p.
  double move(const PanelledRbm& target, double fraction, size_t steps);

  /// Goes all the way to `target`, in moves of about `length`.
  void anneal(const PanelledRbm& target, double length, size_t steps, Checkpoint& checkpoint);

  /// The numbers of `count` states, drawn by their weights with the least noise, in random order.
  std::vector<size_t> draw(size_t count, Random& random) const;

  const PanelledRbm& rbm() const { return rbm_; }
  const RoundedRbm& model() const { return model_; }
  const BitMatrix& states() const { return states_; }
  /// `log_weights` of the states.
  const std::vector<double>& scores() const { return scores_; }
  const std::vector<double>& weights() const { return weights_; }
  double log_z() const { return log_z_; }
  size_t moves() const { return moves_; }

  void serialise(auto& archive) {
    archive(rbm_, model_, states_, scores_, weights_, log_z_, moves_);
  }

 private:
  std::vector<double> advance(size_t steps);
  double reweigh(const std::vector<double>& changes);

  RandomKey key_;
  PanelledRbm rbm_;
  RoundedRbm model_;
  BitMatrix states_;
  std::vector<double> scores_;
  std::vector<double> weights_;  // They sum to 1.
  double log_z_ = 0;
  size_t moves_ = 0;
};

}  // namespace abstrata

#pragma once

#include "analysis/ising/fitting/collective.h"
#include "analysis/ising/fitting/target.h"
#include "analysis/ising/sampling.h"
#include "statistics/importance.h"

namespace abstrata {

/// What is known of a fitted model. Logarithms are in nats.
struct IsingCheck {
  double moment_error = 0;  ///< RMS, in the data's standard errors, less the noise in quadrature.
  double moment_noise = 0;  ///< What the check's own sampling adds to that RMS.
  double worst_moment = 0;  ///< The largest single error, noise included.
  /// The largest error of a collective statistic, in the same units, less four times its noise.
  double collective_error = 0;
  std::vector<Estimate> collective_misses;  ///< Of each such statistic: the target less the model.
  Estimate log_z;
  Estimate log_z_reverse;
  Estimate entropy;
  double entropy_misfit = 0;  ///< How far it is from that of the best model, to first order.
  BitMatrix drawn;            ///< Rows from the model, as many as were asked for.

  bool directions_agree() const { return estimates_agree(log_z, log_z_reverse); }
  bool converged() const {
    return moment_error <= 1 && moment_noise <= 1 && collective_error <= 1 && directions_agree();
  }

  void serialise(auto& archive) {
    archive(moment_error, moment_noise, worst_moment, collective_error, collective_misses, log_z,
            log_z_reverse, entropy, entropy_misfit, drawn);
  }
};

/// Sums over all states.
IsingCheck check_exactly(const IsingModel& model, const IsingTarget& target, size_t draws,
                         RandomKey key);

constexpr size_t ising_check_groups = 16;
/// One chain anneals in reverse for so many that anneal forward.
constexpr size_t ising_forward_chains = 4;

/// Samples fresh chains by `plan`, whose blocks are a multiple of the groups; they must record at
/// least `draws` rows. The chains that fitted a model cannot judge it: they may sit where it has
/// little weight.
IsingCheck check_by_sampling(const IsingModel& model, const IsingTarget& target,
                             const CollectiveModes& modes, const BitMatrix& data,
                             const ChainPlan& plan, size_t draws, RandomKey key,
                             Checkpoint& checkpoint);

}  // namespace abstrata

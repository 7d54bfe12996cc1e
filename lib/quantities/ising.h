#pragma once

#include "quantities/quantity.h"

namespace abstrata::ising {

inline const Kind kind{"ising", "Raise ising.budget."};

inline const auto entropy =
    kind.scalar("ising.entropy", "entropy of the pairwise model", Unit::layer_bits);
inline const auto cross_entropy =
    kind.scalar("ising.cross_entropy", "the pairwise model's cross-entropy", Unit::layer_bits);
inline const auto kl =
    kind.scalar("ising.kl", "distance from the pairwise model", Unit::layer_bits);
inline const auto kl_floor =
    kind.scalar("ising.kl_floor", "distance that sampling alone gives", Unit::layer_bits);
inline const auto excess =
    kind.scalar("ising.excess", "distance from the pairwise model beyond sampling",
                Unit::layer_bits, {.headline = "beyond pairs"});
inline const auto coupling_rms =
    kind.scalar("ising.coupling_rms", "typical coupling", Unit::number);
inline const auto moment_error =
    kind.scalar("ising.moment_error", "typical error of the fitted moments", Unit::standard_errors);
inline const auto moment_noise =
    kind.scalar("ising.moment_noise", "noise in the check of the moments", Unit::standard_errors);
inline const auto moment_worst =
    kind.scalar("ising.moment_worst", "worst error of a fitted moment", Unit::standard_errors);
inline const auto log_z = kind.scalar("ising.log_z", "log of the partition function", Unit::nats);
inline const auto log_z_reverse = kind.scalar(
    "ising.log_z_reverse", "log of the partition function, annealed in reverse", Unit::nats);
inline const auto triplet_rms =
    kind.scalar("ising.triplet_rms", "typical triplet correlation", Unit::number);
inline const auto triplet_error =
    kind.scalar("ising.triplet_error", "the model's error in triplet correlations", Unit::number);
inline const auto triplet_noise =
    kind.scalar("ising.triplet_noise", "sampling noise in triplet correlations", Unit::number);
inline const auto activity_error = kind.scalar(
    "ising.activity_error", "the model's error in the number of active units", Unit::share);
inline const auto activity_noise = kind.scalar(
    "ising.activity_noise", "sampling noise in the number of active units", Unit::share);
inline const auto subset_kl =
    kind.scalar("ising.subset_kl", "distance from pairwise in sets of 10 units", Unit::bits);
inline const auto held_out = kind.scalar(
    "ising.held_out", "the pairwise model's cross-entropy on held-out rows", Unit::layer_bits);

inline const auto fields_01 = kind.array<double>("fields_01");
inline const auto couplings_01 = kind.array<double>("couplings_01");
inline const auto fields_pm = kind.array<double>("fields_pm");
inline const auto couplings_pm = kind.array<double>("couplings_pm");
inline const auto triplet_units = kind.array<int64_t>("triplet_units");
inline const auto triplets_data = kind.array<double>("triplets_data");
inline const auto triplets_model = kind.array<double>("triplets_model");
inline const auto active_data = kind.array<double>("active_data");
inline const auto active_model = kind.array<double>("active_model");

}  // namespace abstrata::ising

#pragma once

#include "quantities/quantity.h"

namespace abstrata {

/// What is stored of each maximum-entropy model, under its own name.
struct ModelMeasures {
  const Kind& kind;
  std::string model;  ///< In plain words.

  Quantity entropy =
      kind.scalar(kind.name + ".entropy", "entropy of the " + model, Unit::layer_bits);
  Quantity cross_entropy = kind.scalar(kind.name + ".cross_entropy",
                                       "the " + model + "'s cross-entropy", Unit::layer_bits);
  Quantity held_out =
      kind.scalar(kind.name + ".held_out", "the " + model + "'s cross-entropy on held-out rows",
                  Unit::layer_bits);
  Quantity moment_error = kind.scalar(kind.name + ".moment_error",
                                      "typical error of the fitted moments", Unit::standard_errors);
  Quantity moment_noise = kind.scalar(kind.name + ".moment_noise",
                                      "noise in the check of the moments", Unit::standard_errors);
  Quantity moment_worst = kind.scalar(kind.name + ".moment_worst", "worst error of a fitted moment",
                                      Unit::standard_errors);
  Quantity collective_error =
      kind.scalar(kind.name + ".collective_error", "worst error along a collective direction",
                  Unit::standard_errors);
  Quantity log_z = kind.scalar(kind.name + ".log_z", "log of the partition function", Unit::nats);
  Quantity log_z_reverse =
      kind.scalar(kind.name + ".log_z_reverse",
                  "log of the partition function, annealed in reverse", Unit::nats);
  Quantity triplet_error = kind.scalar(kind.name + ".triplet_error",
                                       "the model's error in triplet correlations", Unit::number);
  Quantity triplet_noise = kind.scalar(kind.name + ".triplet_noise",
                                       "sampling noise in triplet correlations", Unit::number);
  Quantity activity_error =
      kind.scalar(kind.name + ".activity_error", "the model's error in the number of active units",
                  Unit::share);
  Quantity activity_noise = kind.scalar(
      kind.name + ".activity_noise", "sampling noise in the number of active units", Unit::share);
  Quantity heat_peak =
      kind.scalar(kind.name + ".heat_peak", "greatest heat capacity of the " + model, Unit::number);
  Quantity peak_temperature = kind.scalar(
      kind.name + ".peak_temperature", "temperature of the greatest heat capacity", Unit::number);

  StoredArray<int64_t> triplet_units = kind.array<int64_t>("triplet_units");
  StoredArray<double> triplets_data = kind.array<double>("triplets_data");
  StoredArray<double> triplets_model = kind.array<double>("triplets_model");
  StoredArray<double> active_data = kind.array<double>("active_data");
  StoredArray<double> active_model = kind.array<double>("active_model");
  StoredArray<double> temperatures = kind.array<double>("temperatures");
  StoredArray<double> heat = kind.array<double>("heat");
  StoredArray<double> heat_errors = kind.array<double>("heat_errors");
};

}  // namespace abstrata

namespace abstrata::ising {

inline const Kind kind{"ising", "Raise ising.budget."};

inline const ModelMeasures model{kind, "pairwise model"};
inline const auto kl =
    kind.scalar("ising.kl", "distance from the pairwise model", Unit::layer_bits);
inline const auto kl_floor =
    kind.scalar("ising.kl_floor", "distance that sampling alone gives", Unit::layer_bits);
inline const auto excess =
    kind.scalar("ising.excess", "distance from the pairwise model beyond sampling",
                Unit::layer_bits, {.headline = "beyond pairs"});
inline const auto kl_shared =
    kind.scalar("ising.kl_shared", "distance from the pairwise model's samples, over shared states",
                Unit::layer_bits);
inline const auto coupling_rms =
    kind.scalar("ising.coupling_rms", "typical coupling", Unit::number);
inline const auto coupled =
    kind.scalar("ising.coupled", "share of pairs that are clearly coupled", Unit::share);
inline const auto triplet_rms =
    kind.scalar("ising.triplet_rms", "typical triplet correlation", Unit::number);
inline const auto subset_kl =
    kind.scalar("ising.subset_kl", "distance from pairwise in sets of 10 units", Unit::bits);

inline const auto fields_01 = kind.array<double>("fields_01");
inline const auto couplings_01 = kind.array<double>("couplings_01");
inline const auto fields_pm = kind.array<double>("fields_pm");
inline const auto couplings_pm = kind.array<double>("couplings_pm");
inline const auto coupling_errors_pm = kind.array<double>("coupling_errors_pm");

}  // namespace abstrata::ising

namespace abstrata::k_pairwise {

inline const Kind kind{"k_pairwise", "Raise ising.budget."};

inline const ModelMeasures model{kind, "K-pairwise model"};

}  // namespace abstrata::k_pairwise

namespace abstrata::ising_fit {

inline const Kind kind{"ising_fit"};

inline const auto terms = kind.array<double>("terms");
inline const auto count_terms = kind.array<double>("count_terms");
inline const auto constant_units = kind.array<int64_t>("constant_units");
inline const auto check = kind.array<double>("check");
inline const auto drawn = kind.array<uint8_t>("drawn");

}  // namespace abstrata::ising_fit

namespace abstrata::ising_sizes {

inline const Kind kind{"ising_sizes", "Raise ising.budget."};

inline const auto entropy = kind.scalar("ising_sizes.entropy", "entropy of a set's pairwise model",
                                        Unit::bits, {.itemised = true});
inline const auto gain =
    kind.scalar("ising_sizes.gain", "what a set's pairwise model saves over independent units",
                Unit::bits, {.itemised = true});
inline const auto activity_error =
    kind.scalar("ising_sizes.activity_error", "error in the number of a set's active units",
                Unit::share, {.itemised = true});
inline const auto heat_peak = kind.scalar(
    "ising_sizes.heat_peak", "greatest heat capacity of a set", Unit::number, {.itemised = true});
inline const auto peak_temperature =
    kind.scalar("ising_sizes.peak_temperature", "temperature of a set's greatest heat capacity",
                Unit::number, {.itemised = true});

inline const auto units = kind.array<int64_t>("units");
inline const auto entropies = kind.array<double>("entropies");
inline const auto temperatures = kind.array<double>("temperatures");
inline const auto heat = kind.array<double>("heat");

}  // namespace abstrata::ising_sizes

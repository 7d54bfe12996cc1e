#pragma once

#include "quantities/quantity.h"

namespace abstrata::hfm {

inline const Kind kind{"hfm"};

inline const auto kl =
    kind.scalar("hfm.kl", "distance from the HFM", Unit::layer_bits, {.headline = "from HFM"});
inline const auto g = kind.scalar("hfm.g", "the HFM's g", Unit::number, {.headline = "g"});
inline const auto delta_g = kind.scalar("hfm.delta_g", "g minus ln 2", Unit::standard_errors);
inline const auto k =
    kind.scalar("hfm.k", "invariances, the HFM's k", Unit::count, {.headline = "k"});
inline const auto g_at_k = kind.scalar("hfm.g_at_k", "g at the best k", Unit::number);
inline const auto kl_at_k =
    kind.scalar("hfm.kl_at_k", "distance from the HFM at the best k", Unit::layer_bits);
inline const auto k_stored =
    kind.scalar("hfm.k_stored", "best k with the units as stored", Unit::count);
inline const auto g_error = kind.scalar("hfm.g_error", "standard error of g", Unit::number);
inline const auto mean_level = kind.scalar("hfm.mean_level", "mean level of a row", Unit::number);
inline const auto kl_shuffled =
    kind.scalar("hfm.kl_shuffled", "distance from the HFM, columns shuffled", Unit::layer_bits);
inline const auto g_shuffled = kind.scalar("hfm.g_shuffled", "g, columns shuffled", Unit::number);
inline const auto delta_g_shuffled =
    kind.scalar("hfm.delta_g_shuffled", "g minus ln 2, columns shuffled", Unit::standard_errors);
inline const auto k_shuffled =
    kind.scalar("hfm.k_shuffled", "invariances, columns shuffled", Unit::count);
inline const auto unseen_shuffled =
    kind.scalar("hfm.unseen_shuffled", "share of states seen once, columns shuffled", Unit::share);
inline const auto independent_kl =
    kind.scalar("independent.kl", "distance from independent units", Unit::layer_bits);
inline const auto held_out =
    kind.scalar("hfm.held_out", "the HFM's cross-entropy on held-out rows", Unit::layer_bits);
inline const auto independent_held_out = kind.scalar(
    "independent.held_out", "independent units' cross-entropy on held-out rows", Unit::layer_bits);
inline const auto lowest_positions =
    kind.scalar("hfm.lowest_positions", "lowest positions that are tested alone", Unit::count);
inline const auto lowest_kl =
    kind.scalar("hfm.lowest_kl", "distance of the lowest positions from the HFM", Unit::bits);
inline const auto lowest_uniform_kl = kind.scalar(
    "hfm.lowest_uniform_kl", "distance of the lowest positions from fair coins", Unit::bits);

inline const auto order = kind.array<int64_t>("order");
inline const auto absent = kind.array<uint8_t>("absent");
inline const auto level_counts = kind.array<int64_t>("level_counts");
inline const auto level_probabilities = kind.array<double>("level_probabilities");
inline const auto kl_by_k = kind.array<double>("kl_by_k");
inline const auto degeneracy = kind.array<double>("degeneracy");
inline const auto expected_degeneracy = kind.array<double>("expected_degeneracy");

}  // namespace abstrata::hfm

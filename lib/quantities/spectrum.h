#pragma once

#include "quantities/eigenvalues.h"

namespace abstrata::spectrum {

inline const Kind kind{"spectrum"};

inline const Eigenvalues eigen{kind};
inline const auto constant_columns =
    kind.scalar("spectrum.constant_columns", "constant columns left out", Unit::count);
inline const auto top =
    kind.scalar("spectrum.top", "top eigenvalue", Unit::variance, {.headline = "top eigenvalue"});
inline const auto significant =
    kind.scalar("spectrum.significant", "components above the threshold", Unit::count,
                {.headline = "components"});
inline const auto noise = kind.scalar("spectrum.noise", "variance of the noise", Unit::variance);
inline const auto bulk_distance = kind.scalar(
    "spectrum.bulk_distance", "distance of the bulk from Marchenko-Pastur", Unit::share);
inline const auto strength =
    kind.scalar("spectrum.strength", "strength of a component", Unit::number, {.itemised = true});
inline const auto overlap =
    kind.scalar("spectrum.overlap", "expected squared overlap with the true direction", Unit::share,
                {.itemised = true});
inline const auto prior_strength =
    kind.scalar("spectrum.prior_strength", "strength of the prior", Unit::number);
inline const auto prior_variance = kind.scalar(
    "spectrum.prior_variance", "variance along the component under the prior", Unit::variance);
inline const auto prior_entries =
    kind.scalar("spectrum.prior_entries", "its entries that are not 0", Unit::count);

inline const auto constant_positions = kind.array<int64_t>("constant_columns");
inline const auto projections = kind.array<float>("projections");
inline const auto precision = kind.array<double>("precision");
inline const auto prior_component = kind.array<double>("prior_component");
inline const auto prior_strengths = kind.array<double>("prior_strengths");
inline const auto prior_held_out = kind.array<double>("prior_held_out");

}  // namespace abstrata::spectrum

#pragma once

#include "quantities/eigenvalues.h"

namespace abstrata::assemblies {

inline const Kind kind{"assemblies"};

inline const Eigenvalues eigen{kind};
inline const auto bins = kind.scalar("assemblies.bins", "time bins in the task", Unit::count);
inline const auto dropped_cells =
    kind.scalar("assemblies.dropped_cells", "cells that are constant in the task", Unit::count);
inline const auto count =
    kind.scalar("assemblies.count", "assemblies", Unit::count, {.headline = "assemblies"});
inline const auto population_share = kind.scalar(
    "assemblies.population_share", "variance that the population's state explains", Unit::share);
inline const auto members =
    kind.scalar("assemblies.members", "cells in an assembly", Unit::count, {.itemised = true});

inline const auto cell_names = kind.array<std::string>("cell_names");
inline const auto dropped_positions = kind.array<int64_t>("dropped_cells");
inline const auto own_eigenvalues = kind.array<double>("own_eigenvalues");
inline const auto weights = kind.array<double>("weights");
inline const auto is_member = kind.array<uint8_t>("members");

}  // namespace abstrata::assemblies

namespace abstrata::reactivation {

inline const Kind kind{"reactivation"};

inline const auto bins = kind.scalar("assemblies.bins.EPOCH", "time bins", Unit::count);
inline const auto dropped_cells =
    kind.scalar("assemblies.dropped_cells.EPOCH", "constant cells", Unit::count);
inline const auto mean = kind.scalar("assemblies.reactivation.EPOCH", "mean reactivation",
                                     Unit::number, {.itemised = true});
inline const auto raw_mean =
    kind.scalar("assemblies.raw_reactivation.EPOCH",
                "mean reactivation, with each cell's own firing", Unit::number, {.itemised = true});
inline const auto population_share =
    kind.scalar("assemblies.population_share.EPOCH",
                "variance that the population's state explains", Unit::share);
inline const auto excess =
    kind.scalar("assemblies.excess.EPOCH", "reactivation beyond the population's state",
                Unit::number, {.itemised = true});
inline const auto p_value = kind.scalar("assemblies.p_value.EPOCH", "p-value of the reactivation",
                                        Unit::share, {.itemised = true});

inline const auto times = kind.array<double>("times");
inline const auto dropped_positions = kind.array<int64_t>("dropped_cells");
inline const auto strength = kind.array<float>("reactivation");
inline const auto raw_strength = kind.array<float>("raw_reactivation");
/// For each assembly: the excess, its error, and the error's degrees of freedom.
inline const auto excesses = kind.array<double>("excess");

}  // namespace abstrata::reactivation

namespace abstrata::epoch_change {

inline const Kind kind{"epoch_change"};

// "EPOCH" is "LATER_vs_EARLIER".
inline const auto difference = kind.scalar("assemblies.change.EPOCH", "change in reactivation",
                                           Unit::number, {.itemised = true});
inline const auto p_value = kind.scalar("assemblies.change_p_value.EPOCH", "p-value of the change",
                                        Unit::share, {.itemised = true});

}  // namespace abstrata::epoch_change

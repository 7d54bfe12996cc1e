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
inline const auto members =
    kind.scalar("assemblies.members", "cells in an assembly", Unit::count, {.itemised = true});

inline const auto cell_names = kind.array<std::string>("cell_names");
inline const auto dropped_positions = kind.array<int64_t>("dropped_cells");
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
inline const auto p_value = kind.scalar("assemblies.p_value.EPOCH", "p-value of the reactivation",
                                        Unit::share, {.itemised = true});

inline const auto times = kind.array<double>("times");
inline const auto dropped_positions = kind.array<int64_t>("dropped_cells");
inline const auto strength = kind.array<float>("reactivation");
inline const auto raw_strength = kind.array<float>("raw_reactivation");
inline const auto shifted_means = kind.array<double>("shifted_means");

}  // namespace abstrata::reactivation

#pragma once

#include <optional>
#include <set>
#include <string>

#include "results/seed_mean.h"
#include "verdicts/profiles.h"

namespace abstrata {

/// What a verdict needs of seeds, and of usable layers in each.
constexpr size_t least_seeds = 3;
constexpr size_t least_layers = 3;

/// What is made of each seed's layers.
enum class Reduction { slope, mean };

/// A measure or a control, before it is reduced to a statistic.
struct Evidence {
  std::string name;
  Profiles profiles;
  int claimed_sign = -1;
  /// A second reading that is biased the other way, where no bounds say how wrong one can be.
  std::optional<Profiles> other_reading;
};

/// A weighted sum of each seed's layers, averaged over seeds.
struct Contrast {
  SeedMean estimate;
  /// With each layer at the end of its bounds that makes the sum least, or greatest.
  SeedMean least;
  SeedMean most;

  /// The side of zero on which the estimate's interval lies; 0 for across it. The level is 95% for
  /// all of this many `tests` together.
  int estimated_side(size_t tests = 1) const;
  /// The same for all that the bounds allow.
  int side(size_t tests = 1) const;
};

/// A profile that goes one way up to a layer, and then the other.
struct Turn {
  int64_t layer = 0;
  Contrast before;             ///< From the first layer to that one.
  Contrast after;              ///< From there to the last.
  bool within_bounds = false;  ///< The bounds show it too, and not only the estimates.
};

/// A slope against layer number, or a mean over layers.
struct Statistic : Contrast {
  std::string name;
  int claimed_sign = -1;
  std::set<int64_t> layers;  ///< Usable in any of the seeds that have enough of them.
  size_t seeds = 0;          ///< That have the measure at all.
  bool has_other_reading = false;
  std::optional<Turn> turn;

  bool testable() const { return estimate.count >= least_seeds; }
  /// Where the 95% interval lies: 1 on the claimed side of zero, -1 on the other, 0 across it.
  int support() const { return side() * claimed_sign; }
};

enum class FlaggedLayers { kept, left_out };

Statistic reduce(const Evidence& evidence, Reduction reduction, FlaggedLayers flagged);

}  // namespace abstrata

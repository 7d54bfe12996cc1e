#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "results/seed_mean.h"
#include "verdicts/profiles.h"

namespace abstrata {

/// What a verdict needs of seeds, and of usable layers in each.
constexpr size_t least_seeds = 3;
constexpr size_t least_layers = 3;

/// What is made of each seed's layers.
enum class Reduction { slope, mean };

struct Claim {
  std::string number;  ///< "1", "1b", ...
  std::string statement;
  Reduction reduction = Reduction::slope;
};

/// A slope against layer number, or a mean over layers, averaged over seeds.
struct Statistic {
  std::string name;
  int claimed_sign = -1;
  SeedMean estimate;         ///< Over the seeds that have enough usable layers.
  std::set<int64_t> layers;  ///< Usable in any of those seeds.
  size_t seeds = 0;          ///< That have the measure at all.

  bool testable() const { return estimate.count >= least_seeds; }
  /// Where the 95% interval lies: 1 on the claimed side of zero, -1 on the other, 0 across it.
  int support() const;
};

enum class Outcome { holds, holds_as_measured, does_not_hold, undecided };

struct Verdict {
  Claim claim;
  std::string data;
  std::string against;  ///< The data set that `data` is compared with, in claims 2 and 5b.
  std::string variant;
  Statistic as_in_paper;            ///< The paper's measure, over all layers.
  Statistic measure;                ///< Without flagged layers, as are the controls.
  std::vector<Statistic> controls;  ///< The measure less each null, and each cross-check.

  Outcome outcome() const;
};

/// A measure or a control, before it is reduced to a statistic.
struct Evidence {
  std::string name;
  Profiles profiles;
  int claimed_sign = -1;
};

/// Fills in the statistics of `verdict`. A layer that `measure` flags is left out of the controls
/// too. `in_paper` is the paper's measure, where that is another.
Verdict weigh(Verdict verdict, const Evidence& measure, const std::vector<Evidence>& controls,
              const std::optional<Evidence>& in_paper = {});

}  // namespace abstrata

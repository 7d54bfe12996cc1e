#pragma once

#include <string>
#include <vector>

#include "verdicts/statistic.h"

namespace abstrata {

struct Claim {
  std::string number;  ///< "1", "1b", ...
  std::string statement;
  Reduction reduction = Reduction::slope;
  std::string caveat;  ///< What a reader should know about its verdicts; often nothing.
};

enum class Outcome {
  holds,
  holds_as_measured,
  does_not_hold,
  reversed_as_measured,
  turns,
  undecided
};

struct Verdict {
  Claim claim;
  std::string data;
  std::string against;  ///< The data set that `data` is compared with, in claims 2 and 5b.
  std::string variant;
  std::vector<Statistic> as_in_paper;  ///< Each reading of the paper's measure, over all layers.
  Statistic measure;                   ///< Without flagged layers, as are the controls.
  std::vector<Statistic> controls;     ///< The measure less each null, and each cross-check.

  Outcome outcome() const;
  /// Whether a control can be tested and does not go the way of the measure.
  bool fails(const Statistic& control) const {
    return control.testable() && control.support() != measure.support();
  }
};

/// Fills in the statistics of `verdict`. Controls go by best estimates, in the layers where the
/// measure is usable. `in_paper` has the readings of the paper's measure, where that is another.
Verdict weigh(Verdict verdict, const Evidence& measure, const std::vector<Evidence>& controls,
              const std::vector<Evidence>& in_paper = {});

}  // namespace abstrata

#include "verdicts/verdict.h"

#include <algorithm>

namespace abstrata {

Outcome Verdict::outcome() const {
  if (measure.turn) return measure.turn->within_bounds ? Outcome::turns : Outcome::undecided;
  if (measure.support() == 0) return Outcome::undecided;
  const bool as_claimed = measure.support() > 0;
  if (std::ranges::any_of(controls, [&](const Statistic& control) { return fails(control); })) {
    return as_claimed ? Outcome::holds_as_measured : Outcome::reversed_as_measured;
  }
  if (!std::ranges::all_of(controls, &Statistic::testable)) return Outcome::undecided;
  return as_claimed ? Outcome::holds : Outcome::does_not_hold;
}

Verdict weigh(Verdict verdict, const Evidence& measure, const std::vector<Evidence>& controls,
              const std::vector<Evidence>& in_paper) {
  const Reduction reduction = verdict.claim.reduction;
  for (const Evidence& reading : in_paper.empty() ? std::vector{measure} : in_paper) {
    verdict.as_in_paper.push_back(reduce(reading, reduction, FlaggedLayers::kept));
  }
  verdict.measure = reduce(measure, reduction, FlaggedLayers::left_out);
  for (Evidence control : controls) {
    control.profiles = estimates_within(control.profiles, measure.profiles);
    verdict.controls.push_back(reduce(control, reduction, FlaggedLayers::left_out));
  }
  return verdict;
}

}  // namespace abstrata

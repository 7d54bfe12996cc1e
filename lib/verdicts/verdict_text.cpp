#include "verdicts/verdict_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "text/passage.h"
#include "text/wording.h"

namespace abstrata {
namespace {

std::string format_interval(const SeedMean& least, const SeedMean& most) {
  return fmt::format("[{:+.3g}, {:+.3g}]", least.value - least.margin(),
                     most.value + most.margin());
}

std::string format_interval(const SeedMean& estimate) {
  const std::string value = fmt::format("{:+.3g}", estimate.value);
  return estimate.count < 2 ? value : value + " " + format_interval(estimate, estimate);
}

/// With what the bounds, or the other reading, allow.
std::string format_contrast(const Contrast& contrast, const Statistic& of) {
  std::string estimate = format_interval(contrast.estimate);
  if (contrast.least.value == contrast.most.value || contrast.estimate.count < 2) return estimate;
  if (!std::isfinite(contrast.least.value + contrast.most.value))
    return estimate + ", with a bound missing";
  return fmt::format("{}, and {} {}", estimate, format_interval(contrast.least, contrast.most),
                     of.has_other_reading ? "allowing for width" : "within the bounds");
}

std::string describe_turn(const Turn& turn) {
  const bool peaks = turn.before.estimate.value > 0;
  return fmt::format("{} up to layer {} and then {}", peaks ? "rises" : "falls", turn.layer,
                     peaks ? "falls" : "rises");
}

std::string why_untestable(const Statistic& statistic) {
  if (statistic.seeds == 0) return "no results";
  if (statistic.seeds < least_seeds) {
    return fmt::format("{}, fewer than {}", counted(statistic.seeds, "seed"), least_seeds);
  }
  return fmt::format("fewer than {} usable layers in {} of {} seeds", least_layers,
                     statistic.seeds - statistic.estimate.count, statistic.seeds);
}

std::string why_undecided(const Verdict& verdict) {
  const Statistic& measure = verdict.measure;
  if (!measure.testable()) return why_untestable(measure);
  const char* const obstacle =
      measure.has_other_reading ? "width alone could give it" : "the bounds are too far apart";
  if (measure.turn)
    return fmt::format("the best estimate {}, but {}", describe_turn(*measure.turn), obstacle);
  if (measure.estimated_side() == 0) return "the interval includes zero";
  if (measure.support() == 0) {
    return fmt::format("the best estimate {}, but {}",
                       measure.estimated_side() == measure.claimed_sign ? "agrees" : "disagrees",
                       obstacle);
  }
  const Statistic& control = *std::ranges::find_if_not(verdict.controls, &Statistic::testable);
  return fmt::format("the control '{}' has {}", control.name, why_untestable(control));
}

std::string failed_controls(const Verdict& verdict) {
  std::vector<std::string> names;
  for (const Statistic& control : verdict.controls) {
    if (verdict.fails(control)) names.push_back(control.name);
  }
  return join(names, "; ");
}

std::string describe_control(const Statistic& control) {
  if (!control.testable())
    return fmt::format("control, {}: {}", control.name, why_untestable(control));
  return fmt::format("control, {}: {}, {}{} 0", control.name, format_interval(control.estimate),
                     control.support() > 0 ? "" : "not ",
                     control.claimed_sign > 0 ? "above" : "below");
}

}  // namespace

std::string subject_of(const Verdict& verdict) {
  return series_name(
      verdict.against.empty() ? verdict.data : verdict.data + " against " + verdict.against,
      verdict.variant);
}

std::string ruling_of(const Verdict& verdict) {
  switch (verdict.outcome()) {
    case Outcome::holds:
      return "holds";
    case Outcome::holds_as_measured:
      return fmt::format("holds as measured, but not against its controls ({})",
                         failed_controls(verdict));
    case Outcome::does_not_hold:
      return "does not hold";
    case Outcome::reversed_as_measured:
      return fmt::format("reversed as measured, but not against its controls ({})",
                         failed_controls(verdict));
    case Outcome::turns:
      return "no single trend: it " + describe_turn(*verdict.measure.turn);
    case Outcome::undecided:
      break;
  }
  return fmt::format("undecided ({})", why_undecided(verdict));
}

std::string plain_ruling_of(const Verdict& verdict) {
  const Statistic& measure = verdict.measure;
  switch (verdict.outcome()) {
    case Outcome::holds_as_measured:
      return "holds only as measured";
    case Outcome::reversed_as_measured:
      return "reversed only as measured";
    case Outcome::turns:
      return describe_turn(*measure.turn);
    case Outcome::undecided:
      if (measure.seeds < least_seeds) return fmt::format("undecided: needs {} seeds", least_seeds);
      if (!measure.testable()) return "undecided: too few usable layers";
      if (measure.turn || (measure.support() == 0 && measure.estimated_side() != 0)) {
        return measure.has_other_reading ? "undecided: width could give it"
                                         : "undecided: bounds too far apart";
      }
      return "undecided";
    default:
      return ruling_of(verdict);
  }
}

std::vector<std::string> grounds_of(const Verdict& verdict) {
  std::vector<std::string> lines;
  const auto add = [&](const Statistic& statistic, std::string_view how) {
    if (statistic.estimate.count == 0) return;
    lines.push_back(fmt::format(
        "{} {}{}: {} ({}; {})",
        verdict.claim.reduction == Reduction::slope ? "slope of" : "change in", statistic.name, how,
        format_contrast(statistic, statistic), numbered("layer", statistic.layers),
        counted(statistic.estimate.count, "seed")));
  };
  for (const Statistic& reading : verdict.as_in_paper) add(reading, " as the paper measures it");
  const Statistic& measure = verdict.measure;
  const Statistic& literal = verdict.as_in_paper.front();
  if (measure.name != literal.name || measure.estimate.value != literal.estimate.value) {
    add(measure, " without flagged layers");
  }
  if (!measure.testable()) return lines;
  if (measure.turn) {
    lines.push_back(fmt::format("change up to layer {}: {}", measure.turn->layer,
                                format_contrast(measure.turn->before, measure)));
    lines.push_back("change from there on: " + format_contrast(measure.turn->after, measure));
  }
  for (const Statistic& control : verdict.controls) lines.push_back(describe_control(control));
  return lines;
}

void print_verdicts(std::span<const Verdict> verdicts, std::ostream& out) {
  if (verdicts.empty()) return;
  out << "\nVerdicts. Slopes are against layer number, with 95% intervals over seeds.\n";
  std::string number;
  for (const Verdict& verdict : verdicts) {
    const Claim& claim = verdict.claim;
    if (std::exchange(number, claim.number) != claim.number) {
      out << fmt::format("\nClaim {}. {}\n", claim.number, claim.statement);
      if (!claim.caveat.empty()) print_paragraph(claim.caveat, 2, 0, out);
    }
    print_paragraph(fmt::format("{}: {}.", subject_of(verdict), ruling_of(verdict)), 2, 2, out);
    for (const std::string& line : grounds_of(verdict)) print_paragraph(line, 6, 2, out);
  }
}

}  // namespace abstrata

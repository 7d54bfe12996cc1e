#include "verdicts/verdict_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "text/passage.h"
#include "text/wording.h"

namespace abstrata {
namespace {

std::string format_interval(const SeedMean& estimate) {
  const double margin = estimate.margin();
  if (std::isnan(margin)) return fmt::format("{:+.3g}", estimate.value);
  return fmt::format("{:+.3g} [{:+.3g}, {:+.3g}]", estimate.value, estimate.value - margin,
                     estimate.value + margin);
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
  if (!verdict.measure.testable()) return why_untestable(verdict.measure);
  if (verdict.measure.support() == 0) return "the interval includes zero";
  const Statistic& control = *std::ranges::find_if_not(verdict.controls, &Statistic::testable);
  return fmt::format("the control '{}' has {}", control.name, why_untestable(control));
}

std::string failed_controls(const Verdict& verdict) {
  std::vector<std::string> names;
  for (const Statistic& control : verdict.controls) {
    if (control.testable() && control.support() <= 0) names.push_back(control.name);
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
    case Outcome::undecided:
      break;
  }
  return fmt::format("undecided ({})", why_undecided(verdict));
}

std::vector<std::string> grounds_of(const Verdict& verdict) {
  const auto over = [](const Statistic& statistic) {
    return fmt::format("{} ({}; {})", format_interval(statistic.estimate),
                       numbered("layer", statistic.layers),
                       counted(statistic.estimate.count, "seed"));
  };
  const std::string reduction =
      verdict.claim.reduction == Reduction::slope ? "slope of" : "change in";
  if (verdict.as_in_paper.estimate.count == 0) return {};
  std::vector lines{fmt::format("{} {} as the paper measures it: {}", reduction,
                                verdict.as_in_paper.name, over(verdict.as_in_paper))};
  if (verdict.measure.estimate.count == 0) return lines;
  if (verdict.measure.name != verdict.as_in_paper.name) {
    lines.push_back(fmt::format("{} {} without flagged layers: {}", reduction, verdict.measure.name,
                                over(verdict.measure)));
  } else if (verdict.measure.estimate.value != verdict.as_in_paper.estimate.value) {
    lines.push_back("without flagged layers: " + over(verdict.measure));
  }
  if (!verdict.measure.testable()) return lines;
  for (const Statistic& control : verdict.controls) lines.push_back(describe_control(control));
  return lines;
}

std::string caveat_of(const Claim& claim) {
  if (claim.number != "3") return "";
  return "Whether undersampled layers are pairwise cannot be tested by a KL at this sample size. "
         "For those, set ising.triplet_error and ising.activity_error, in the tables, "
         "against ising.triplet_noise and ising.activity_noise.";
}

void print_verdicts(std::span<const Verdict> verdicts, std::ostream& out) {
  if (verdicts.empty()) return;
  out << "\nVerdicts. Slopes are against layer number, with 95% intervals over seeds.\n";
  std::string number;
  for (const Verdict& verdict : verdicts) {
    const Claim& claim = verdict.claim;
    if (std::exchange(number, claim.number) != claim.number) {
      out << fmt::format("\nClaim {}. {}\n", claim.number, claim.statement);
      if (!caveat_of(claim).empty()) print_paragraph(caveat_of(claim), 2, 0, out);
    }
    print_paragraph(fmt::format("{}: {}.", subject_of(verdict), ruling_of(verdict)), 2, 2, out);
    for (const std::string& line : grounds_of(verdict)) print_paragraph(line, 6, 2, out);
  }
}

}  // namespace abstrata

#include "verdicts/verdict.h"

#include <algorithm>

namespace abstrata {
namespace {

enum class FlaggedLayers { kept, left_out };

double least_squares_slope(std::span<const double> x, std::span<const double> y) {
  const double x_mean = mean_over_seeds(x).value;
  const double y_mean = mean_over_seeds(y).value;
  double products = 0;
  double squares = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    products += (x[i] - x_mean) * (y[i] - y_mean);
    squares += (x[i] - x_mean) * (x[i] - x_mean);
  }
  return products / squares;
}

Statistic reduce_profiles(const Evidence& evidence, Reduction reduction, FlaggedLayers flagged) {
  Statistic statistic{.name = evidence.name,
                      .claimed_sign = evidence.claimed_sign,
                      .seeds = evidence.profiles.size()};
  std::vector<double> by_seed;
  for (const auto& [seed, points] : evidence.profiles) {
    std::vector<double> layers;
    std::vector<double> values;
    for (const auto& [layer, point] : points) {
      if (point.flagged && flagged == FlaggedLayers::left_out) continue;
      layers.push_back(static_cast<double>(layer));
      values.push_back(point.value);
    }
    // The paper's own measure is shown even where no verdict could rest on it.
    if (layers.size() < (flagged == FlaggedLayers::kept ? 2 : least_layers)) continue;
    for (const double layer : layers) statistic.layers.insert(static_cast<int64_t>(layer));
    by_seed.push_back(reduction == Reduction::slope ? least_squares_slope(layers, values)
                                                    : mean_over_seeds(values).value);
  }
  statistic.estimate = mean_over_seeds(by_seed);
  return statistic;
}

}  // namespace

int Statistic::support() const {
  // Seeds that agree exactly give an interval of no width, which rounding must not move off zero.
  constexpr double rounding = 1e-12;
  if (!testable() || std::abs(estimate.value) <= estimate.margin() + rounding) return 0;
  return estimate.value > 0 ? claimed_sign : -claimed_sign;
}

Outcome Verdict::outcome() const {
  if (measure.support() == 0) return Outcome::undecided;
  if (measure.support() < 0) return Outcome::does_not_hold;
  const auto fails = [](const Statistic& control) {
    return control.testable() && control.support() <= 0;
  };
  if (std::ranges::any_of(controls, fails)) return Outcome::holds_as_measured;
  return std::ranges::all_of(controls, &Statistic::testable) ? Outcome::holds : Outcome::undecided;
}

Verdict weigh(Verdict verdict, const Evidence& measure, const std::vector<Evidence>& controls,
              const std::optional<Evidence>& in_paper) {
  const Reduction reduction = verdict.claim.reduction;
  verdict.as_in_paper =
      reduce_profiles(in_paper ? *in_paper : measure, reduction, FlaggedLayers::kept);
  verdict.measure = reduce_profiles(measure, reduction, FlaggedLayers::left_out);
  for (Evidence control : controls) {
    control.profiles = within(control.profiles, measure.profiles);
    verdict.controls.push_back(reduce_profiles(control, reduction, FlaggedLayers::left_out));
  }
  return verdict;
}

}  // namespace abstrata

#include "report/warnings.h"

#include <fmt/format.h>

#include <optional>
#include <tuple>

#include "report/text_layout.h"

namespace abstrata {
namespace {

constexpr double idle_share_to_warn_of = 0.1;

std::string remedy_for(const std::string& family) {
  if (family == "ising") return " Raise ising.budget.";
  return family == "likelihood" ? " Raise likelihood.steps." : "";
}

std::optional<Warning> warning_about(const Scalar& scalar) {
  if (scalar.flag == Flag::unconverged) {
    const std::string family(family_of(scalar.quantity));
    return Warning{
        .problem = fmt::format("the {} computation is unconverged", family),
        .advice = "Its numbers may be far off, and verdicts leave them out." + remedy_for(family)};
  }
  const bool saturated = scalar.quantity == "training.saturated";
  if ((saturated || scalar.quantity == "training.dead") && scalar.value >= idle_share_to_warn_of) {
    return Warning{
        .problem = fmt::format("at least {:.0f}% of the units are {}", 100 * idle_share_to_warn_of,
                               saturated ? "saturated" : "dead"),
        .advice = "Try a lower training.rate, or weight decay."};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Warning> find_warnings(const Measurements& measurements) {
  std::map<std::tuple<std::string, std::string, std::string>, Warning> found;
  for (const auto& [place, scalars] : measurements.scalars) {
    for (const Scalar& scalar : scalars) {
      const std::optional<Warning> one = warning_about(scalar);
      if (!one) continue;
      Warning& warning =
          found.try_emplace({place.data, place.variant, one->problem}, *one).first->second;
      warning.data = place.data;
      warning.variant = place.variant;
      if (place.layer != 0) warning.layers.insert(place.layer);
      if (place.seed != 0) warning.seeds.insert(place.seed);
    }
  }
  std::vector<Warning> warnings;
  warnings.reserve(found.size());
  for (auto& [key, warning] : found) warnings.push_back(std::move(warning));
  return warnings;
}

std::string describe(const Warning& warning) {
  std::string where = series_name(warning.data, warning.variant);
  if (!warning.layers.empty()) where += ", " + numbered("layer", warning.layers);
  if (!warning.seeds.empty()) where += ", " + numbered("seed", warning.seeds);
  return fmt::format("{}: {}. {}", where, warning.problem, warning.advice);
}

}  // namespace abstrata

#include "report/warnings.h"

#include <fmt/format.h>

#include <optional>
#include <tuple>

#include "core/text.h"
#include "quantities/relations.h"
#include "report/topic.h"
#include "text/wording.h"

namespace abstrata {
namespace {

std::optional<Warning> warning_about(const Scalar& scalar) {
  if (scalar.flag == Flag::unconverged) {
    const Quantity& quantity = quantity_named(scalar.quantity);
    const std::string& remedy = quantity.traits.remedy;
    return Warning{.problem = fmt::format("the {} computation is unconverged", quantity.kind),
                   .advice = "Its numbers may be far off, and verdicts leave them out." +
                             (remedy.empty() ? "" : " " + remedy)};
  }
  for (const Topic& topic : all_topics()) {
    if (topic.warning == nullptr) continue;
    if (std::optional<Warning> warning = topic.warning(scalar)) return warning;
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
      if (place.seed != no_seed) warning.seeds.insert(place.seed);
    }
  }
  std::vector<Warning> warnings;
  warnings.reserve(found.size());
  for (auto& [key, warning] : found) warnings.push_back(std::move(warning));
  return warnings;
}

std::vector<std::string> describe(const std::vector<Warning>& warnings) {
  std::vector<std::string> problems;
  std::map<std::string, std::vector<std::string>> places;
  for (const Warning& warning : warnings) {
    std::string where = series_name(warning.data, warning.variant);
    if (!warning.layers.empty()) where += ", " + numbered("layer", warning.layers);
    if (!warning.seeds.empty()) where += ", " + numbered("seed", warning.seeds);
    const std::string problem = fmt::format("{}. {}", warning.problem, warning.advice);
    if (!places.contains(problem)) problems.push_back(problem);
    places[problem].push_back(where);
  }
  for (std::string& problem : problems) {
    problem = fmt::format("{}: {}", join(places[problem], "; "), problem);
  }
  return problems;
}

}  // namespace abstrata

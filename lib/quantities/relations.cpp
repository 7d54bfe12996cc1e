#include "quantities/relations.h"

#include <fmt/format.h>

#include <sstream>

#include "core/error.h"

namespace abstrata {

DataName DataName::parse(std::string_view text) {
  const size_t arrow = text.find('>');
  if (arrow == std::string_view::npos) return {std::string(text)};
  return {std::string(text.substr(0, arrow)), std::string(text.substr(arrow + 1))};
}

std::string DataName::text() const { return retrained() ? first + '>' + second : first; }

SweepCoordinates SweepCoordinates::parse(std::string_view item) {
  SweepCoordinates point;
  std::istringstream fields{std::string(item)};
  const auto read = [&](auto& field) { fields.ignore(std::ssize(item), '=') >> field; };
  read(point.planted);
  read(point.estimator);
  read(point.s);
  read(point.r);
  if (!fields) fail("'{}' is not a point of a sweep", item);
  return point;
}

std::string SweepCoordinates::item() const {
  return fmt::format("planted={} estimator={} s={} r={}", planted, estimator, s, r);
}

SeedRole seed_role(const Place& place) {
  if (place.seed != no_seed) return SeedRole::replicate;
  return place.layer == 0 ? SeedRole::shared : SeedRole::all_rows;
}

}  // namespace abstrata

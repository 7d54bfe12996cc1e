#include "verdicts/profiles.h"

#include <cmath>

#include "quantities/relations.h"

namespace abstrata {
namespace {

std::optional<ProfilePoint> measure_layer(const std::vector<Scalar>& scalars, int64_t width,
                                          const LayerMeasure& measure) {
  static const Scalar zero{.value = 0};
  const Scalar* first = find_scalar(scalars, measure.quantity);
  const Scalar* second = measure.less ? find_scalar(scalars, *measure.less) : &zero;
  if (first == nullptr || second == nullptr || width < measure.least_width) return std::nullopt;
  double value = first->value - second->value;
  if (!std::isfinite(value)) return std::nullopt;
  if (measure.distance_from) value = std::abs(value - *measure.distance_from);
  if (measure.per_unit) value /= static_cast<double>(width);
  return ProfilePoint{value, first->flag != Flag::none || second->flag != Flag::none};
}

Profiles add_multiple(const Profiles& first, double factor, const Profiles& second) {
  Profiles sum;
  for (const auto& [seed, points] : first) {
    if (!second.contains(seed)) continue;
    const auto& others = second.at(seed);
    for (const auto& [layer, point] : points) {
      if (!others.contains(layer)) continue;
      const ProfilePoint& other = others.at(layer);
      sum[seed][layer] = {point.value + factor * other.value, point.flagged || other.flagged};
    }
  }
  return sum;
}

}  // namespace

Profiles read_profiles(const Measurements& measurements, const std::string& data,
                       const std::string& variant, const LayerMeasure& measure) {
  const auto belongs = [&](const Place& place) {
    return place.data == data && place.variant == variant;
  };
  Profiles profiles;
  for (auto found = measurements.scalars.lower_bound({data, variant, INT64_MIN});
       found != measurements.scalars.end() && belongs(found->first); ++found) {
    const auto& [place, scalars] = *found;
    const std::optional<ProfilePoint> point = measure_layer(scalars, place.width, measure);
    if (point && place.layer > 0) profiles[place.seed][place.layer] = *point;
  }
  for (const Entry& entry : measurements.unfinished) {
    if (entry.place.layer > 0 && entry.kind == measure.quantity.kind && belongs(entry.place)) {
      profiles.erase(entry.place.seed);
    }
  }
  // Where the other seeds are blocks of rows, all the rows together are no further evidence.
  if (profiles.size() > 1) profiles.erase(no_seed);
  return profiles;
}

Profiles subtract(const Profiles& first, const Profiles& second) {
  return add_multiple(first, -1, second);
}

Profiles within(const Profiles& profiles, const Profiles& model) {
  return add_multiple(profiles, 0, model);
}

Profiles subtract_deepest(const Profiles& wide, const Profiles& narrow, size_t count) {
  Profiles renumbered;
  for (const auto& [seed, points] : wide) {
    if (!narrow.contains(seed)) continue;
    const auto& others = narrow.at(seed);
    auto other = others.rbegin();
    for (auto point = points.rbegin();
         point != points.rend() && other != others.rend() && renumbered[seed].size() < count;
         ++point, ++other) {
      renumbered[seed][point->first] = other->second;
    }
  }
  return subtract(wide, renumbered);
}

}  // namespace abstrata

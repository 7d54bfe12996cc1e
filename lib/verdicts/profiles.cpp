#include "verdicts/profiles.h"

#include <algorithm>
#include <cmath>

#include "quantities/relations.h"
#include "statistics/estimate.h"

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
  const double scale = measure.per_unit ? static_cast<double>(width) : 1;
  ProfilePoint point{value / scale, first->flag != Flag::none || second->flag != Flag::none, width};
  if (measure.upper) {
    const Scalar* upper = find_scalar(scalars, *measure.upper);
    point.above = upper != nullptr ? std::max(upper->value - value, 0.0) / scale : INFINITY;
  }
  return point;
}

Profiles combine(const Profiles& first, const Profiles& second, const auto& combined) {
  Profiles result;
  for (const auto& [seed, points] : first) {
    if (!second.contains(seed)) continue;
    const Profile& others = second.at(seed);
    for (const auto& [layer, point] : points) {
      if (!others.contains(layer)) continue;
      ProfilePoint& both = result[seed][layer] = combined(point, others.at(layer));
      both.flagged = point.flagged || others.at(layer).flagged;
    }
  }
  return result;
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
  return combine(first, second, [](const ProfilePoint& a, const ProfilePoint& b) {
    return ProfilePoint{a.value - b.value, false, a.width, a.below + b.above, a.above + b.below};
  });
}

Profiles over_mean(const Profiles& profiles, const Profiles& scales) {
  std::map<int64_t, std::vector<double>> by_layer;
  for (const auto& [seed, points] : scales) {
    for (const auto& [layer, point] : points) by_layer[layer].push_back(point.value);
  }
  Profiles ratios;
  for (const auto& [seed, points] : profiles) {
    for (const auto& [layer, point] : points) {
      if (!by_layer.contains(layer)) continue;
      (ratios[seed][layer] = point).value /= mean_with_error(by_layer[layer]).value;
    }
  }
  return ratios;
}

Profiles estimates_within(const Profiles& profiles, const Profiles& model) {
  return combine(profiles, model, [](const ProfilePoint& point, const ProfilePoint&) {
    return ProfilePoint{point.value, false, point.width};
  });
}

Profiles at_equal_widths(const Profiles& profiles, const Profiles& tiled) {
  Profiles equal;
  for (const auto& [seed, points] : profiles) {
    auto upper = points.rbegin();
    double value = upper->second.value;
    equal[seed][upper->first] = {value, upper->second.flagged};
    for (auto lower = std::next(upper); lower != points.rend(); upper = lower++) {
      ProfilePoint from = lower->second;
      ProfilePoint to = upper->second;
      if (from.width != to.width) {
        if (!tiled.contains(seed) || !tiled.at(seed).contains(upper->first)) break;
        (from.width < to.width ? from : to) = tiled.at(seed).at(upper->first);
      }
      if (from.flagged || to.flagged) break;
      value -= to.value - from.value;
      equal[seed][lower->first] = {value};
    }
  }
  return equal;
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

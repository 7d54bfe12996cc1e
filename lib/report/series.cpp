#include "report/series.h"

#include <algorithm>
#include <tuple>

namespace abstrata {
namespace {

using PlacedScalars = decltype(Measurements::scalars)::const_iterator;

Series average_series(PlacedScalars first, PlacedScalars last) {
  Series series{.data = first->first.data, .variant = first->first.variant};
  std::map<std::tuple<int64_t, int64_t, std::string_view, std::string_view>, size_t> positions;
  std::vector<std::vector<double>> values;
  for (; first != last; ++first) {
    const Place& place = first->first;
    if (place.seed != 0) series.seeds.insert(place.seed);
    for (const Scalar& scalar : first->second) {
      const auto [position, is_new] = positions.try_emplace(
          {place.layer, place.width, scalar.quantity, scalar.item}, values.size());
      if (is_new) {
        series.averages.push_back({place.layer, place.width, scalar.item, scalar.quantity});
        values.emplace_back();
      }
      Average& average = series.averages[position->second];
      if (scalar.flag != Flag::none) average.flags.insert(scalar.flag);
      if (std::isnan(scalar.value)) continue;
      average.estimate = {scalar.value, scalar.error, 1};
      values[position->second].push_back(scalar.value);
    }
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i].size() > 1) series.averages[i].estimate = estimate_mean(values[i]);
  }
  std::ranges::stable_sort(series.averages, {}, &Average::layer);
  return series;
}

}  // namespace

std::vector<Series> average_over_seeds(const Measurements& measurements) {
  std::vector<Series> all;
  const auto end = measurements.scalars.end();
  for (auto first = measurements.scalars.begin(); first != end;) {
    const auto last = std::find_if(first, end, [&](const auto& other) {
      return other.first.data != first->first.data || other.first.variant != first->first.variant;
    });
    all.push_back(average_series(first, last));
    first = last;
  }
  return all;
}

Estimate per_unit(const Average& average) {
  if (!is_layer_information(average.quantity)) return average.estimate;
  const auto width = static_cast<double>(average.width);
  return {average.estimate.mean / width, average.estimate.error / width, average.estimate.count};
}

}  // namespace abstrata

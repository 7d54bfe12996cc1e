#include "results/series.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "quantities/controls.h"
#include "quantities/relations.h"

namespace abstrata {
namespace {

using PlacedScalars = decltype(Measurements::scalars)::const_iterator;

/// One quantity of one layer, in each seed.
struct SeedValues {
  const Scalar* whole = nullptr;  ///< Of no seed.
  std::vector<const Scalar*> seeded;
};

void take_average(const SeedValues& found, bool drawn_units, Average& average) {
  const auto note_flag = [&](const Scalar& scalar) {
    if (scalar.flag != Flag::none) average.flags.insert(scalar.flag);
  };
  std::vector<double> values;
  for (const Scalar* scalar : found.seeded) {
    if (found.whole == nullptr) note_flag(*scalar);
    if (std::isnan(scalar->value)) continue;
    values.push_back(scalar->value);
    average.estimate = {{scalar->value, scalar->error}, 1};
  }
  if (values.size() > 1) average.estimate = mean_over_seeds(values);
  if (found.whole == nullptr) return;
  note_flag(*found.whole);
  average.estimate.value = found.whole->value;
  if (values.size() < 2) average.estimate.error = found.whole->error;
  // All the rows are as many as the blocks have together, but their units are a single draw.
  if (values.size() > 1 && drawn_units) average.estimate.error *= std::sqrt(values.size());
}

Series average_series(const Measurements& measurements, PlacedScalars first, PlacedScalars last) {
  Series series{.data = first->first.data, .variant = first->first.variant};
  std::map<std::tuple<int64_t, int64_t, std::string_view, std::string_view>, size_t> positions;
  std::vector<SeedValues> values;
  for (; first != last; ++first) {
    const Place& place = first->first;
    const SeedRole role = seed_role(place);
    if (role == SeedRole::replicate) series.seeds.insert(place.seed);
    if (role == SeedRole::all_rows) series.blocks = true;
    for (const Scalar& scalar : first->second) {
      const auto [position, is_new] = positions.try_emplace(
          {place.layer, place.width, scalar.quantity, scalar.item}, values.size());
      if (is_new) {
        series.averages.push_back({place.layer, place.width, scalar.item, scalar.quantity});
        values.emplace_back();
      }
      if (role != SeedRole::replicate) {
        values[position->second].whole = &scalar;
      } else {
        values[position->second].seeded.push_back(&scalar);
      }
    }
  }
  for (size_t i = 0; i < values.size(); ++i) {
    Average& average = series.averages[i];
    take_average(values[i], measurements.drawn_units.contains({series.data, average.layer}),
                 average);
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
    all.push_back(average_series(measurements, first, last));
    first = last;
  }
  return all;
}

std::vector<Average> paired_differences(const Measurements& measurements, const Series& series,
                                        const Quantity& first, const Quantity& second) {
  Measurements differences;
  for (const auto& [place, scalars] : measurements.scalars) {
    if (place.data != series.data || place.variant != series.variant) continue;
    const Scalar* one = find_scalar(scalars, first);
    const Scalar* other = find_scalar(scalars, second);
    if (one == nullptr || other == nullptr) continue;
    differences.scalars[place] = {
        first(one->value - other->value, std::max(one->flag, other->flag))};
  }
  if (differences.scalars.empty()) return {};
  return average_series(measurements, differences.scalars.begin(), differences.scalars.end())
      .averages;
}

Estimate Average::shown() const {
  const double divisor = declared().per_unit() ? static_cast<double>(width) : 1;
  return {estimate.value / divisor, estimate.error / divisor};
}

bool Series::is_control() const { return VariantName::parse(variant).control.has_value(); }

const Average* Series::find(const Quantity& quantity) const {
  const auto found = std::ranges::find(averages, quantity.name, &Average::quantity);
  return found == averages.end() ? nullptr : &*found;
}

}  // namespace abstrata

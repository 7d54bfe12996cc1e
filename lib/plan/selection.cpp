#include <algorithm>
#include <set>

#include "core/error.h"
#include "plan/study.h"

namespace abstrata {
namespace {

template <class T>
bool listed(const std::vector<T>& list, const T& value) {
  return std::ranges::find(list, value) != list.end();
}

template <class T>
bool listed_or_unlimited(const std::vector<T>& list, const T& value) {
  return list.empty() || listed(list, value);
}

/// The values that one field of the place takes among the study's layers.
template <class T>
std::vector<T> values_among_layers(const Study& study, T Place::*field) {
  std::set<T> values;
  for (const Layer& layer : study.layers) values.insert(layer.place.*field);
  return {values.begin(), values.end()};
}

}  // namespace

Selection::Selection(const Study& study, const std::string& analysis) {
  const Settings settings = study.settings.table(analysis);
  const std::vector<std::string> all_names;
  const std::vector<int64_t> all_numbers;
  data_ = settings.choices("data", all_names, values_among_layers(study, &Place::data));
  variants_ = settings.choices("variants", all_names, values_among_layers(study, &Place::variant));
  seeds_ = settings.integers("seeds", all_numbers, {.least = 1});
  layers_ = settings.integers("layers", all_numbers, {.least = 0});
  // Seeds are not checked like this: a study may be split into jobs with different seeds.
  const std::vector<int64_t> present = values_among_layers(study, &Place::layer);
  for (const int64_t layer : layers_) {
    if (listed(present, layer)) continue;
    settings.reject("layers", fmt::format("the study has no layer {}. Give layer numbers (1 is the "
                                          "first hidden layer), not widths.",
                                          layer));
  }
}

bool Selection::covers(const Place& place) const {
  // A retrained network, "a>b", goes with the data set that it was first trained on.
  return listed_or_unlimited(data_, place.data.substr(0, place.data.find('>'))) &&
         (place.layer == 0 || listed_or_unlimited(variants_, place.variant)) &&
         (place.seed == 0 || listed_or_unlimited(seeds_, place.seed)) &&
         listed_or_unlimited(layers_, place.layer);
}

std::vector<Layer> layers_to_measure(const Study& study, const std::string& analysis,
                                     Measures measures) {
  const Selection selection(study, analysis);
  if (!listed(study.analyses, analysis)) return {};
  std::set<std::string> trained;
  for (const Network& network : study.networks) trained.insert(network.data);

  std::vector<Layer> layers;
  for (const Layer& layer : study.layers) {
    if (!selection.covers(layer.place)) continue;
    if (measures == Measures::bits_of_layers) {
      const bool feeds_a_network = layer.place.layer == 0 && trained.contains(layer.place.data);
      if (feeds_a_network && !selection.lists_layers()) continue;
      if (!layer.facts.binary) {
        refuse("{} needs bits, and '{}' holds other values. {}", analysis, layer.place.data,
               layer.facts.why_not_binary);
      }
    }
    layers.push_back(layer);
  }
  return layers;
}

}  // namespace abstrata

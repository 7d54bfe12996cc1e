#include "plan/selection.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "quantities/controls.h"
#include "quantities/relations.h"
#include "quantities/variants.h"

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

std::vector<std::string> variant_aliases(const Study& study) {
  std::set<std::string> names;
  for (const std::string& variant : values_among_layers(study, &Place::variant)) {
    for (const std::string& alias : TrainingName::parse(variant).aliases()) names.insert(alias);
  }
  return {names.begin(), names.end()};
}

/// A variant stands for all the points of its grid, and each of those for all its epochs.
bool lists_variant(const std::vector<std::string>& list, const std::string& variant) {
  return list.empty() ||
         std::ranges::any_of(TrainingName::parse(VariantName::parse(variant).variant).aliases(),
                             [&](const std::string& alias) { return listed(list, alias); });
}

}  // namespace

void Selection::declare(Keys& keys) {
  keys.add("data", data, "measure only these data sets", {.effect = Effect::coverage});
  keys.add("variants", variants, "only these variants", {.effect = Effect::coverage});
  keys.add("seeds", seeds, "only these seeds",
           {.bounds = {1, INFINITY}, .effect = Effect::coverage});
  keys.add("layers", layers, "only these layers",
           {.bounds = {0, INFINITY}, .effect = Effect::coverage});
}

Selection read_selection(const Study& study, const std::string& analysis) {
  const Settings settings = study.settings.table(analysis);
  auto selection = read_keys<Selection>(settings);
  settings.require_among("data", selection.data, values_among_layers(study, &Place::data));
  settings.require_among("variants", selection.variants, variant_aliases(study));
  // A study that lists its seeds may be one of several jobs, and another may have the chosen ones.
  if (!selection.seeds.empty() && study.settings.type("seeds") != ValueType::list) {
    int64_t last = study.seeds.back();
    for (const Layer& layer : study.layers) last = std::max(last, layer.place.seed);
    if (std::ranges::min(selection.seeds) > last) {
      settings.reject("seeds", fmt::format("the study's last seed is {}, so this selects nothing. "
                                           "List some of its seeds.",
                                           last));
    }
  }
  const std::vector<int64_t> present = values_among_layers(study, &Place::layer);
  for (const int64_t layer : selection.layers) {
    if (listed(present, layer)) continue;
    settings.reject("layers", fmt::format("the study has no layer {}. Give layer numbers (1 is the "
                                          "first hidden layer), not widths.",
                                          layer));
  }
  return selection;
}

bool Selection::covers(const Place& place) const {
  // A retrained network, "a>b", goes with the data set that it was first trained on.
  return listed_or_unlimited(data, DataName::parse(place.data).first) &&
         (place.layer == 0 || lists_variant(variants, place.variant)) &&
         (place.seed == no_seed || listed_or_unlimited(seeds, place.seed)) &&
         listed_or_unlimited(layers, place.layer);
}

std::span<const Layer> Selection::covered_stack(const Network& network) const {
  size_t depth = network.layers.size();
  while (depth > 0 && !covers(network.layers[depth - 1].place)) --depth;
  return std::span(network.layers).first(depth);
}

std::vector<Layer> layers_to_measure(const Study& study, const std::string& analysis,
                                     Measures measures) {
  const Selection selection = read_selection(study, analysis);
  if (!study.runs(analysis)) return {};
  std::set<std::string> trained;
  for (const Network& network : study.networks) trained.insert(network.data);

  std::vector<Layer> layers;
  for (const Layer& layer : study.layers) {
    if (!selection.covers(layer.place)) continue;
    if (measures != Measures::any_matrix) {
      const bool feeds_a_network = layer.place.layer == 0 && trained.contains(layer.place.data);
      if (feeds_a_network && selection.layers.empty()) continue;
      if (!layer.facts.binary) {
        refuse("{} needs bits, and '{}' holds other values. {}", analysis, layer.place.data,
               layer.facts.why_not_binary);
      }
    }
    layers.push_back(layer);
  }
  if (measures == Measures::bits_and_nulls) {
    std::ranges::copy_if(study.nulls, std::back_inserter(layers),
                         [&](const Layer& null) { return selection.covers(null.place); });
  }
  return layers;
}

}  // namespace abstrata

#include "tasks/networks/variants.h"

#include <algorithm>
#include <memory>
#include <set>

#include "core/text.h"

namespace abstrata {
namespace {

constexpr size_t most_grid_points = 1000;

/// A key that lists several values.
struct GridAxis {
  Settings Variant::*table;
  std::string key;
  std::vector<std::string> labels;
};

/// "0.1", "pcd", or "20-10" for a list.
std::string grid_label(const SettingValue& value) {
  if (value.type == ValueType::text) return value.text;
  if (value.type != ValueType::list) return as_toml(value);
  std::vector<std::string> parts(value.items.size());
  std::ranges::transform(value.items, parts.begin(), grid_label);
  return parts.empty() ? "none" : join(parts, "-");
}

GridAxis grid_axis(const Variant& variant, Settings Variant::*table, const std::string& key) {
  const Settings& settings = variant.*table;
  GridAxis axis{table, key};
  std::set<std::string> seen;
  for (const SettingValue& item : settings.items(key)) {
    if (seen.insert(axis.labels.emplace_back(grid_label(item))).second) continue;
    settings.reject(key, fmt::format("{} is listed twice. Keep one.", as_toml(item)));
  }
  if (axis.labels.empty()) settings.reject(key, "the list is empty. Give at least one value.");
  return axis;
}

std::vector<GridAxis> grid_axes(const Variant& variant) {
  std::vector<GridAxis> axes;
  if (std::ranges::count(variant.network.items("layers"), ValueType::list, &SettingValue::type) >
      0) {
    axes.push_back(grid_axis(variant, &Variant::network, "layers"));
  }
  for (const Key& key : keys_of<TrainingKeys>().keys) {
    if (variant.training.type(key.name) != ValueType::list) continue;
    axes.push_back(grid_axis(variant, &Variant::training, key.name));
  }
  // A point's name must not depend on the order in which a release declares its keys.
  std::ranges::sort(axes, {}, &GridAxis::key);
  return axes;
}

void require_small_grid(const Variant& variant, const std::vector<GridAxis>& axes) {
  double points = 1;
  for (const GridAxis& axis : axes) points *= static_cast<double>(axis.labels.size());
  if (points <= most_grid_points) return;
  const GridAxis& longest =
      *std::ranges::max_element(axes, {}, [](const GridAxis& axis) { return axis.labels.size(); });
  (variant.*longest.table)
      .reject(longest.key, fmt::format("the lists make a grid of {:.0f} points, and the limit is "
                                       "{}. List fewer values.",
                                       points, most_grid_points));
}

/// Every combination, the last axis changing fastest.
std::vector<Variant> grid_points(const Variant& whole) {
  const std::vector<GridAxis> axes = grid_axes(whole);
  require_small_grid(whole, axes);
  std::vector<Variant> points{whole};
  for (const GridAxis& axis : axes) {
    std::vector<Variant> finer;
    for (const Variant& point : points) {
      for (size_t i = 0; i < axis.labels.size(); ++i) {
        Variant& next = finer.emplace_back(point);
        next.*axis.table = (point.*axis.table).at_item(axis.key, i);
        if (axis.labels.size() > 1) next.name.point.emplace_back(axis.key, axis.labels[i]);
      }
    }
    points = std::move(finer);
  }
  return points;
}

/// `own` holds the training keys that the variant gives itself. One that changes the method leaves
/// the other method's keys behind, and so does a point of a grid.
void add_grid(const Variant& whole, const Settings& own, std::vector<Variant>& all) {
  std::set<std::string> names;
  std::set<std::string> applied;
  for (Variant& point : grid_points(whole)) {
    for (const Key& key : keys_of(read_training(point.training)).keys) {
      if (key.rule.applies) {
        applied.insert(key.name);
      } else {
        std::erase_if(point.name.point, [&](const auto& pair) { return pair.first == key.name; });
      }
    }
    if (names.insert(point.name.text()).second) all.push_back(std::move(point));
  }
  for (const Key& key : keys_of<TrainingKeys>().keys) {
    if (applied.contains(key.name) || !own.has(key.name)) continue;
    own.reject(key.name, why_not_a_key(read_training(all.back().training)));
  }
}

}  // namespace

std::vector<Variant> read_variants(const Study& study) {
  const Settings network = study.settings.table("network");
  const Settings training = study.settings.table("training");
  const Settings variants = study.settings.table("variant");
  if (variants.has("base")) {
    variants.reject("base", "'base' stands for the study without changes. Choose another name.");
  }
  std::vector<Variant> all;
  add_grid({{"base"}, network, training, network}, training, all);
  for (const std::string& name : variants.names()) {
    if (TrainingName::parse(name).variant != name) {
      variants.reject(name,
                      "a name that ends in @EPOCH or :KEY=VALUE stands for an epoch or a point of "
                      "a grid. Choose another name; finished results are kept.");
    }
    const Settings own_network = variants.table(name).table("network");
    const Settings own_training = variants.table(name).table("training");
    add_grid(
        {{name}, network.changed_by(own_network), training.changed_by(own_training), own_network},
        own_training, all);
  }
  return all;
}

TrainingKeys read_training(const Settings& training) {
  auto keys = read_keys<TrainingKeys>(training);
  if (!training.has("method")) {
    auto earlier = std::make_shared<TrainingKeys>(keys);
    earlier->method = TrainingMethod::cd;
    if (!training.has("steps")) earlier->steps = keys.contrastive.steps;
    if (!training.has("batch")) earlier->batch = keys.contrastive.batch;
    keys.as_cd = earlier;
  }
  return keys;
}

TrainingKeys read_training(const Study& study, const Network& network) {
  TrainingKeys keys = read_training(*network.training);
  const SampleFacts& data = input_of(study, network, 0).facts;
  const size_t width = network.layers[0].facts.columns;
  if (network.epochs > keys.options(data.rows, data.columns, width).epochs) {
    keys.epochs = network.epochs;
  }
  return keys;
}

}  // namespace abstrata

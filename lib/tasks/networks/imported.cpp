#include "tasks/networks/imported.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <regex>

namespace abstrata {
namespace {

std::string shape_text(const RawArray& array) {
  return fmt::format("{}", fmt::join(array.extents, " x "));
}

std::vector<float> finite_floats(const RawArray& array) {
  const std::vector<double> values = real_numbers(array);
  const auto is_finite = [](double value) { return std::isfinite(static_cast<float>(value)); };
  if (const auto bad = std::ranges::find_if_not(values, is_finite); bad != values.end()) {
    const size_t index = bad - values.begin();
    refuse("{} holds {} in row {}, column {}. If training diverged, give an earlier state of it.",
           array.origin, *bad, index / array.columns() + 1, index % array.columns() + 1);
  }
  return {values.begin(), values.end()};
}

std::vector<float> bias_vector(const RawArray& array, size_t length, const char* side) {
  if (array.rows() * array.columns() != length || std::ranges::max(array.extents) != length) {
    refuse(
        "{} has the shape {}, and this layer needs {} {} biases. The order is weights, visible "
        "biases, hidden biases.",
        array.origin, shape_text(array), length, side);
  }
  return finite_floats(array);
}

/// `below` says what has the `inputs`.
WeightRows orientation(const SavedWeights& saved, std::optional<WeightRows> stated, size_t inputs,
                       const std::string& below) {
  const RawArray& weights = saved.weights;
  if (weights.extents.size() != 2 || std::ranges::count(weights.extents, inputs) == 0) {
    refuse("{} has the shape {}, and {}. Give a matrix of {} x units, or its transpose.",
           weights.origin, shape_text(weights), below, inputs);
  }
  if (weights.rows() == weights.columns() && !saved.rows && !stated) {
    refuse(
        "{} is square, so its shape does not tell which way it lies. Say what its rows are: "
        R"(network.weight_rows = "inputs" or "units".)",
        weights.origin);
  }
  const WeightRows rows = saved.rows.value_or(
      stated.value_or(weights.rows() == inputs ? WeightRows::inputs : WeightRows::units));
  if ((rows == WeightRows::inputs ? weights.rows() : weights.columns()) != inputs) {
    refuse("{} has the shape {} with {} in its rows, by {}, and {}. Check the order of the layers.",
           weights.origin, shape_text(weights), rows == WeightRows::inputs ? "inputs" : "units",
           saved.rows ? "its format" : "network.weight_rows", below);
  }
  return rows;
}

Rbm checked_rbm(const SavedWeights& saved, WeightRows rows) {
  const RawArray& weights = saved.weights;
  if (std::ranges::max(weights.extents) > most_units) {
    refuse("{} has the shape {}, and a layer has at most {} units.", weights.origin,
           shape_text(weights), most_units);
  }
  Rbm rbm{Matrix<float>(weights.rows(), weights.columns())};
  rbm.weights.values = finite_floats(weights);
  if (rows == WeightRows::units) rbm = mirrored(rbm);
  rbm.visible_bias = bias_vector(saved.visible_bias, rbm.inputs(), "visible");
  rbm.hidden_bias = bias_vector(saved.hidden_bias, rbm.units(), "hidden");
  try {
    const RoundedRbm trial(rbm);
  } catch (const std::runtime_error&) {
    refuse(
        "with {} and its biases, a unit's field can pass 2,046, which is beyond what can be "
        "sampled "
        "faithfully. Give smaller ones.",
        weights.origin);
  }
  return rbm;
}

Digest content_of(const Rbm& rbm) {
  Digest digest;
  for (const auto* values : {&rbm.weights.values, &rbm.visible_bias, &rbm.hidden_bias}) {
    digest = digest.with(std::as_bytes(std::span(*values)));
  }
  return digest;
}

ImportedRbm import_rbm(Study& study, std::span<const std::filesystem::path> sources,
                       std::optional<WeightRows> stated, size_t inputs, const std::string& below) {
  const SavedWeights saved = read_weights(sources);
  const WeightRows rows = orientation(saved, stated, inputs, below);
  const auto rbm = std::make_shared<const Rbm>(checked_rbm(saved, rows));
  for (const RawArray* array : {&saved.weights, &saved.visible_bias, &saved.hidden_bias}) {
    study.inputs[array->origin] = array->digest();
  }
  study.notes.push_back(fmt::format("{}: weights of {} inputs x {} units{}", saved.weights.origin,
                                    rbm->inputs(), rbm->units(),
                                    rows == WeightRows::units ? ", saved transposed" : ""));
  return {rbm, content_of(*rbm)};
}

}  // namespace

void ImportKeys::declare(Keys& keys) {
  keys.add("weights", weights, "files of the lowest layers, trained elsewhere",
           {.effect = Effect::location});
  keys.add("weight_rows", weight_rows, "what the rows of their matrices are",
           {.words = {"inputs", "units"}, .applies = !weights.empty(), .effect = Effect::location});
}

std::vector<ImportedRbm> WeightImporter::stack(Study& study, const Settings& network,
                                               const Layer& data, int64_t seed) {
  static const std::regex seed_mark(R"(\{seed\})");
  const auto keys = read_keys<ImportKeys>(network);
  std::vector<ImportedRbm> layers;
  size_t inputs = data.facts.columns;
  std::string below = fmt::format("[data.{}] has {} columns", data.place.data, inputs);
  for (const std::vector<std::string>& patterns : keys.weights) {
    std::vector<std::filesystem::path> sources;
    std::string request =
        fmt::format("{} {}", inputs, keys.weight_rows ? static_cast<int>(*keys.weight_rows) : -1);
    for (const std::string& pattern : patterns) {
      const std::string name = std::regex_replace(pattern, seed_mark, std::to_string(seed));
      request += '\n' + sources.emplace_back(network.locate("weights", name)).string();
    }
    ImportedRbm& imported = read_[request];
    if (!imported.rbm) {
      imported = network.refusing_at(
          "weights", [&] { return import_rbm(study, sources, keys.weight_rows, inputs, below); });
    }
    layers.push_back(imported);
    inputs = imported.rbm->units();
    below = fmt::format("layer {} has {} units", layers.size(), inputs);
  }
  return layers;
}

Task import_task(const Place& place, const Layer& input, const ImportedRbm& imported) {
  return given_layer_task(
      Definition("import", 1).with("network.weights (checksum)", imported.content), place, input,
      [rbm = imported.rbm](const TaskContext&, const BitMatrix&) { return *rbm; });
}

}  // namespace abstrata

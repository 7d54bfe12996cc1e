#include <algorithm>
#include <charconv>
#include <cmath>

#include "abstrata/commands.h"
#include "core/error.h"
#include "core/text.h"
#include "data/formats/npy.h"
#include "data/formats/picture_sheet.h"
#include "data/reader.h"
#include "network/generation.h"
#include "network/propagation.h"
#include "quantities/variants.h"
#include "schedule/ranks.h"
#include "store/results.h"
#include "system/files.h"
#include "system/memory.h"
#include "system/output_files.h"
#include "tasks/networks/stored_stack.h"

namespace abstrata {
namespace {

constexpr size_t most_on_sheet = 400;

struct StoredNetwork {
  std::vector<Entry> layers;  ///< From the bottom up.
  std::vector<Rbm> stack;
};

/// Keeps the entries whose `field` is what `option` says, or else is that of the first entry.
void narrow_by_option(std::vector<Entry>& entries, const Arguments& arguments,
                      const std::string& option, auto Place::*field) {
  const auto text_of = [&](const Entry& entry) { return fmt::format("{}", entry.place.*field); };
  std::vector<std::string> present;
  for (const Entry& entry : entries) {
    if (std::ranges::count(present, text_of(entry)) == 0) present.push_back(text_of(entry));
  }
  const std::string wanted = arguments.text(option, present.front());
  std::erase_if(entries, [&](const Entry& entry) { return text_of(entry) != wanted; });
  if (entries.empty()) {
    refuse("no network has --{} {}. Choose from: {}.", option, wanted, join(present));
  }
}

StoredNetwork choose_network(const Results& results, const Arguments& arguments) {
  std::vector<Entry> layers = results.entries();
  std::erase_if(layers, [](const Entry& e) { return e.kind != "train" && e.kind != "plasticity"; });
  if (layers.empty()) {
    refuse("{} holds no network. Run a study with network.layers.", results.path().string());
  }
  std::ranges::stable_partition(
      layers, [](const Entry& entry) { return !TrainingName::parse(entry.place.variant).epoch; });
  narrow_by_option(layers, arguments, "data", &Place::data);
  narrow_by_option(layers, arguments, "variant", &Place::variant);
  narrow_by_option(layers, arguments, "seed", &Place::seed);
  std::ranges::sort(layers, {}, &Entry::place);
  const int64_t depth = arguments.integer("layer", layers.back().place.layer, 1);
  const auto top = std::ranges::find(layers, depth, [](const Entry& e) { return e.place.layer; });
  if (top == layers.end()) {
    refuse("--layer is {}, and the network has {}. Give a layer's number, not its width.", depth,
           layers.back().place.layer);
  }
  layers = stack_up_to(results, *top);
  StoredNetwork network{layers};
  for (const Entry& layer : layers) {
    if (!results.done(layer)) {
      refuse("'{}' is not finished. Resume the study, or choose a lower --layer.", describe(layer));
    }
    network.stack.push_back(
        rbm_from_arrays([&](const std::string& name) { return results.array(layer.task, name); }));
  }
  return network;
}

/// Of the data that the network was last trained on; 0 unless its rows are images.
size_t stored_image_width(const Results& results, const std::string& network_data) {
  const std::string data = network_data.substr(network_data.find('>') + 1);
  for (const Entry& entry : results.entries()) {
    if (entry.kind != "data" || entry.place.data != data || !results.done(entry)) continue;
    for (const Scalar& scalar : results.scalars(entry.task)) {
      if (scalar.quantity == "image_width") return static_cast<size_t>(scalar.value);
    }
  }
  return 0;
}

void save_bit_array(const std::filesystem::path& path, const BitMatrix& bits) {
  Matrix<uint8_t> values(bits.rows(), bits.columns());
  for (size_t row = 0; row < bits.rows(); ++row) {
    for_each_set_bit(bits.row(row), [&](size_t column) { values(row, column) = 1; });
  }
  write_npy(path, Array(values));
  fmt::print("{}: {} rows x {} columns\n", path.string(), bits.rows(), bits.columns());
}

void save_generated(const Results& results, const StoredNetwork& network,
                    const Arguments& arguments, RandomKey key,
                    const std::filesystem::path& prefix) {
  const std::vector names{prefix.filename().string() + ".npy", prefix.filename().string() + ".png"};
  const OutputFiles files(prefix.parent_path(), names, results.provenance().input_files);
  GenerationOptions options;
  options.count = arguments.integer("count", options.count, 1);
  options.steps = arguments.integer("steps", options.steps, 0);
  size_t widest = 0;
  for (const Rbm& rbm : network.stack) widest = std::max({widest, rbm.inputs(), rbm.units()});
  require_memory(options.count * (4.0 * widest + 256), "generating", "Lower --count.");
  BitMatrix starts;
  if (arguments.has("from-data")) {
    const Array states = results.array(network.layers.back().task, "states");
    starts = unpack_bytes(states.matrix<uint8_t>(), network.stack.back().units());
  }
  Checkpoint never;
  Generated generated = generate(network.stack, starts, options, key, never);
  files.write(names[0], [&](const auto& path) { save_bit_array(path, generated.bits); });

  Matrix<uint8_t>& shown = generated.shades;
  shown.rows = std::min(shown.rows, most_on_sheet);
  shown.values.resize(shown.rows * shown.columns);
  const size_t image_width = stored_image_width(results, network.layers.back().place.data);
  const auto across = static_cast<size_t>(std::ceil(std::sqrt(shown.rows)));
  const std::string png = encode_png(picture_sheet(shown, image_width, across));
  files.write(names[1], [&](const auto& path) { write_file(path, png); });
  fmt::print("{}.png: the probabilities behind {} of them\n", prefix.string(), shown.rows);
}

Threshold numeric_threshold(const Arguments& arguments) {
  if (!arguments.has("threshold")) return {};
  const std::string text = arguments.text("threshold");
  double value = NAN;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, value).ptr != end || !std::isfinite(value)) {
    refuse("--threshold is '{}'. Give a number.", text);
  }
  return {Threshold::Kind::value, value};
}

void save_layer_states(const Results& results, const StoredNetwork& network,
                       const Arguments& arguments, RandomKey key,
                       const std::filesystem::path& prefix) {
  std::vector<std::string> names;
  for (size_t layer = 1; layer <= network.stack.size(); ++layer) {
    names.push_back(fmt::format("{}_layer_{}.npy", prefix.filename().string(), layer));
  }
  std::vector<std::string> inputs = results.provenance().input_files;
  inputs.push_back(arguments.text("rows"));
  const OutputFiles files(prefix.parent_path(), names, inputs);
  BitMatrix rows = read_bits(arguments.text("rows"), {}, numeric_threshold(arguments));
  if (rows.columns() != network.stack.front().inputs()) {
    refuse("{} has {} columns, and the network takes {}. Give rows like those it was trained on.",
           arguments.text("rows"), rows.columns(), network.stack.front().inputs());
  }
  Checkpoint never;
  for (size_t layer = 1; layer <= network.stack.size(); ++layer) {
    rows = pass_up(RoundedRbm(network.stack[layer - 1]), rows, key.with(layer), never).states;
    files.write(names[layer - 1], [&](const auto& path) { save_bit_array(path, rows); });
  }
}

int run_sample(const Arguments& arguments) {
  if (launched_rank() != 0) return exit_done;
  for (const char* option : {"count", "steps", "from-data"}) {
    if (arguments.has(option) && arguments.has("rows")) {
      refuse("--{} is for generating, and --rows generates nothing. Leave one out.", option);
    }
  }
  if (arguments.has("threshold") && !arguments.has("rows")) refuse("--threshold needs --rows.");
  const Results results(arguments.operands[0]);
  const StoredNetwork network = choose_network(results, arguments);
  const Entry& top = network.layers.back();
  const RandomKey key = results.tasks()[top.task].digest.with("sample").with(
      static_cast<uint64_t>(arguments.integer("draw", 1, 1)));
  std::filesystem::path prefix =
      arguments.text("output", arguments.has("rows") ? "states" : "samples");
  if (!prefix.has_filename()) {
    refuse("-o is '{}'. Give the start of a file name, such as digits.", prefix.string());
  }
  if (prefix.extension() == ".png" || prefix.extension() == ".npy") prefix.replace_extension();
  fmt::print(stderr, "Network: {}, variant {}, seed {}, up to layer {}\n", top.place.data,
             top.place.variant, top.place.seed, top.place.layer);
  if (arguments.has("rows")) {
    save_layer_states(results, network, arguments, key, prefix);
  } else {
    save_generated(results, network, arguments, key, prefix);
  }
  return exit_done;
}

Command sample_command() {
  return {"sample",
          "RESULTS.h5",
          "Generate rows from a trained network, or run new rows up through it.",
          "abstrata sample study.h5 --data mnist --layer 3 -o digits",
          {{"data", "NAME", "the network's data set (default: the first)"},
           {"variant", "NAME", "its variant (default: the first)"},
           {"seed", "N", "its seed (default: the first)"},
           {"layer", "N", "use it up to this layer (default: the top)"},
           {"count", "N", "rows to generate (default: 64)"},
           {"steps", "N", "Gibbs steps in the top RBM (default: 1000)"},
           {"from-data", "", "start the chains at the training rows' states, not at random"},
           {"rows", "FILE", "run these rows up instead, into PREFIX_layer_1.npy and so on"},
           {"threshold", "NUMBER", "with --rows: 1 where a value is strictly above this"},
           {"draw", "N", "another number gives other random draws (default: 1)"},
           {"output,o", "PREFIX",
            "write PREFIX.npy and PREFIX.png (default: samples; with --rows, states)"}},
          run_sample};
}

const Subcommand sample_subcommand(sample_command);

}  // namespace
}  // namespace abstrata

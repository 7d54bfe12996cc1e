#include <algorithm>
#include <cmath>
#include <iostream>

#include "abstrata/commands.h"
#include "analysis/resemblance/resemblance.h"
#include "core/error.h"
#include "core/text.h"
#include "data/formats/npy.h"
#include "data/formats/picture_sheet.h"
#include "data/reader.h"
#include "network/propagation.h"
#include "quantities/variants.h"
#include "schedule/ranks.h"
#include "statistics/estimate.h"
#include "system/files.h"
#include "system/log.h"
#include "system/memory.h"
#include "system/output_files.h"
#include "tasks/sampling/generative_model.h"
#include "tasks/sampling/stored_layers.h"
#include "text/passage.h"

namespace abstrata {
namespace {

constexpr size_t most_on_sheet = 400;
/// So many rows are drawn for the comparison with the data, however few are saved.
constexpr size_t least_compared = 1000;

/// The position among `valid` of the option's value. The first is the default.
size_t chosen_word(const Arguments& arguments, const std::string& option,
                   const std::vector<std::string>& valid) {
  const std::string word = arguments.text(option, valid.front());
  const size_t position = std::ranges::find(valid, word) - valid.begin();
  if (position == valid.size()) refuse("--{} is '{}'. Choose from: {}.", option, word, join(valid));
  return position;
}

/// By default a network or, in a file that has none, the first kind that it has.
ModelKind choose_model_kind(const Results& results, const Arguments& arguments) {
  auto kinds = Registered<ModelKind>::all(
      [](const ModelKind& kind) { return std::pair(kind.name != "network", kind.name); });
  std::stable_partition(kinds.begin(), kinds.end(), [&](const ModelKind& kind) {
    return std::ranges::any_of(results.entries(), kind.holds);
  });
  std::vector<std::string> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &ModelKind::name);
  return kinds[chosen_word(arguments, "model", names)];
}

/// Keeps the entries whose `field` is what `option` says, or else is that of the first entry.
void narrow_by_option(std::vector<Entry>& entries, const Arguments& arguments,
                      const std::string& option, auto Place::*field) {
  const auto text_of = [&](const Entry& entry) { return fmt::format("{}", entry.place.*field); };
  std::vector<std::string> present;
  for (const Entry& entry : entries) {
    if (std::ranges::count(present, text_of(entry)) == 0) present.push_back(text_of(entry));
  }
  const std::string wanted = present[chosen_word(arguments, option, present)];
  std::erase_if(entries, [&](const Entry& entry) { return text_of(entry) != wanted; });
}

/// From the lowest layer to the chosen one.
std::vector<Entry> choose_layers(const Results& results, const ModelKind& kind,
                                 const Arguments& arguments) {
  std::vector<Entry> layers = results.entries();
  std::erase_if(layers, [&](const Entry& entry) { return !kind.holds(entry); });
  if (layers.empty()) {
    refuse("{} holds no {}. Run a study that makes one, or choose another --model.",
           results.path().string(), kind.name);
  }
  if (arguments.has("layer")) {
    const int64_t chosen = arguments.integer("layer", 0, 0);
    if (std::ranges::none_of(layers, [&](const Entry& e) { return e.place.layer == chosen; })) {
      refuse("--layer is {}, and no {} has that layer. Give a layer's number, not its width.",
             chosen, kind.name);
    }
  }
  std::stable_partition(layers.begin(), layers.end(), [](const Entry& entry) {
    return !TrainingName::parse(entry.place.variant).epoch;
  });
  narrow_by_option(layers, arguments, "data", &Place::data);
  narrow_by_option(layers, arguments, "variant", &Place::variant);
  narrow_by_option(layers, arguments, "seed", &Place::seed);
  std::ranges::stable_sort(layers, {}, &Entry::place);
  const int64_t top = arguments.integer("layer", layers.back().place.layer, 0);
  const std::string whole = describe(layers.back());
  std::erase_if(layers, [&](const Entry& entry) { return entry.place.layer > top; });
  if (layers.empty() || layers.back().place.layer != top) {
    refuse("--layer is {}, which '{}' does not reach. Choose another --data, --variant or --seed.",
           top, whole);
  }
  return layers;
}

Matrix<uint8_t> bits_as_bytes(const BitMatrix& bits, size_t rows, uint8_t one) {
  Matrix<uint8_t> values(rows, bits.columns());
  for (size_t row = 0; row < rows; ++row) {
    for_each_set_bit(bits.row(row), [&](size_t column) { values(row, column) = one; });
  }
  return values;
}

void save_matrix(const OutputFiles& files, const std::string& name, const auto& values) {
  files.write(name, [&](const std::filesystem::path& path) {
    write_npy(path, Array(values));
    fmt::print("{}: {} rows x {} columns\n", path.string(), values.rows, values.columns);
  });
}

std::vector<std::string> describe_resemblance(const Resemblance& found) {
  std::vector lines{
      fmt::format("Column means differ from the data's by {:.3f} (rms); chance alone gives {:.3f}.",
                  found.mean_gap, found.chance_mean_gap)};
  if (std::isnan(found.spread)) return lines;
  if (!std::isnan(found.pair_slope)) {
    lines.push_back(
        fmt::format("Pair covariances follow the data's with r = {:.2f} and slope {:.2f}.",
                    found.pair_correlation, found.pair_slope));
  }
  std::vector<std::string> shares;
  for (const double share : found.component_spreads)
    shares.push_back(fmt::format("{:.0f}%", 100 * share));
  lines.push_back(
      fmt::format("The rows have {:.0f}% of the data's variance, and {} of that along its leading "
                  "principal components.",
                  100 * found.spread, join(shares)));
  return lines;
}

Table label_table(const std::vector<LabelShare>& shares) {
  constexpr size_t most_labels = 50;
  if (shares.empty() || shares.size() > most_labels) return {};
  Table table{{{"label of the nearest row"}, {"data"}, {"samples"}}};
  for (const LabelShare& share : shares) {
    table.rows[0].push_back(std::to_string(share.label));
    table.rows[1].push_back(fmt::format("{:.2f}", share.in_data));
    table.rows[2].push_back(fmt::format("{:.2f}", share.in_samples));
  }
  return table;
}

void print_comparison(const GenerativeModel& model, const ModelDraw& drawn, const BitMatrix& real,
                      const StoredData& data, RandomKey key) {
  for (const std::string& note : drawn.notes) print_paragraph(note, 0, 0, std::cout);
  if (real.rows() == 0) return;
  std::cout << fmt::format("Against the data, on {} drawn rows:\n", drawn.bits.rows());
  Passage passage{describe_resemblance(compare_with_data(drawn.bits, real, key)),
                  label_table(label_shares(drawn.bits, real, data.labels, key))};
  if (const std::optional<double> own = model.mean_score(some_rows(drawn.bits, 10'000, key))) {
    passage.above.push_back(
        fmt::format("Their mean ln p, less that of the data's rows, is {:+.1f} nats.",
                    *own - model.mean_score(some_rows(real, 10'000, key)).value_or(NAN)));
  }
  print_passage(passage, std::cout);
}

void save_generated(const Results& results, const GenerativeModel& model, const Place& place,
                    const Arguments& arguments, RandomKey key,
                    const std::filesystem::path& prefix) {
  const std::vector names{prefix.filename().string() + ".npy", prefix.filename().string() + ".png"};
  const OutputFiles files(prefix.parent_path(), names, results.provenance().input_files);
  const size_t count = arguments.integer("count", 64, 1);
  const size_t start = chosen_word(arguments, "start", {"model", "noise", "data"});
  const ModelDraw drawn = model.draw(
      {std::max(count, least_compared), static_cast<size_t>(arguments.integer("steps", 2000, 0)),
       arguments.has("from-data") ? ChainStart::data : static_cast<ChainStart>(start)},
      key);
  save_matrix(files, names[0], bits_as_bytes(drawn.bits, count, 1));

  const StoredData data = stored_data(results, place);
  const size_t rows = std::min(count, most_on_sheet);
  Matrix<uint8_t> shown = bits_as_bytes(drawn.bits, rows, 255);
  if (drawn.shades.rows > 0)
    std::copy_n(drawn.shades.values.begin(), shown.values.size(), shown.values.begin());
  const auto across = static_cast<size_t>(std::ceil(std::sqrt(rows)));
  const std::string png =
      encode_png(picture_sheet(shown, model.layer() == 0 ? data.image_width : 0, across));
  files.write(names[1], [&](const auto& path) { write_file(path, png); });
  fmt::print("{}.png: a picture of {} of them\n", prefix.string(), rows);
  print_comparison(model, drawn, stored_states(results, place, model.layer()), data,
                   key.with("compare"));
}

void save_layer_states(const Results& results, std::span<const Entry> layers,
                       const Arguments& arguments, RandomKey key,
                       const std::filesystem::path& prefix) {
  const std::vector<Rbm> stack = stored_rbms(results, layers.back());
  std::vector<std::string> names;
  for (size_t layer = 1; layer <= stack.size(); ++layer) {
    names.push_back(fmt::format("{}_layer_{}.npy", prefix.filename().string(), layer));
  }
  std::vector<std::string> inputs = results.provenance().input_files;
  inputs.push_back(arguments.text("rows"));
  const OutputFiles files(prefix.parent_path(), names, inputs);
  BitMatrix rows =
      read_like_study(results, stored_data(results, layers.back().place), stack.front().inputs(),
                      arguments.text("rows"), arguments.text("threshold"));
  Checkpoint never;
  for (size_t layer = 1; layer <= stack.size(); ++layer) {
    const RoundedRbm model(stack[layer - 1]);
    require_memory(8.0 * rows.rows() * model.units(), "the layer's states", "Give fewer rows.");
    BitMatrix states = pass_up(model, rows, key.with(layer), never).states;
    if (arguments.has("probabilities")) {
      save_matrix(files, names[layer - 1], unit_probabilities(model, rows));
    } else {
      save_matrix(files, names[layer - 1], bits_as_bytes(states, states.rows(), 1));
    }
    rows = std::move(states);
  }
}

void save_scores(const Results& results, const GenerativeModel& model, const Place& place,
                 const Arguments& arguments, const std::filesystem::path& prefix) {
  if (arguments.has("probabilities")) refuse("--probabilities is for networks. Leave it out.");
  const std::string source = arguments.text("rows");
  const std::string name = prefix.filename().string() + ".npy";
  std::vector<std::string> inputs = results.provenance().input_files;
  inputs.push_back(source);
  const OutputFiles files(prefix.parent_path(), std::span(&name, 1), inputs);
  const auto width = static_cast<size_t>(place.width);
  if (model.layer() > 0 && arguments.has("threshold")) {
    refuse("a model of a layer scores that layer's bits. Leave out --threshold.");
  }
  const BitMatrix rows = model.layer() > 0
                             ? read_bits(source)
                             : read_like_study(results, stored_data(results, place), width, source,
                                               arguments.text("threshold"));
  if (rows.columns() != width) {
    refuse("{} has {} columns, and the model {}. Give states of layer {}.", source, rows.columns(),
           width, model.layer());
  }
  const std::vector<double> scores = model.log_probabilities(rows);
  files.write(name, [&](const std::filesystem::path& path) {
    write_npy(path, Array(scores));
    fmt::print("{}: ln p of {} rows, with a mean of {:.4f} nats\n", path.string(), scores.size(),
               mean_with_error(scores).value);
  });
}

int run_sample(const Arguments& arguments) {
  if (launched_rank() != 0) return exit_done;
  for (const char* option : {"count", "steps", "start", "from-data"}) {
    if (arguments.has(option) && arguments.has("rows")) {
      refuse("--{} is for generating, and --rows generates nothing. Leave one out.", option);
    }
  }
  for (const char* option : {"threshold", "probabilities"}) {
    if (arguments.has(option) && !arguments.has("rows")) refuse("--{} needs --rows.", option);
  }
  if (arguments.has("start") && arguments.has("from-data"))
    refuse("--from-data is --start data. Leave one out.");
  const Results results(arguments.operands[0]);
  const ModelKind kind = choose_model_kind(results, arguments);
  const std::vector<Entry> layers = choose_layers(results, kind, arguments);
  const Entry& top = layers.back();
  const RandomKey key = results.tasks()[top.task].digest.with("sample").with(
      static_cast<uint64_t>(arguments.integer("draw", 1, 1)));
  const bool scores = arguments.has("rows") && kind.name != "network";
  const char* const of_rows = scores ? "scores" : "states";
  std::filesystem::path prefix =
      arguments.text("output", arguments.has("rows") ? of_rows : "samples");
  if (!prefix.has_filename()) {
    refuse("-o is '{}'. Give the start of a file name, such as digits.", prefix.string());
  }
  if (prefix.extension() == ".png" || prefix.extension() == ".npy") prefix.replace_extension();
  log_line("Model: {} of {}, variant {}, seed {}, layer {}", kind.name, top.place.data,
           top.place.variant, top.place.seed, top.place.layer);
  if (scores) {
    save_scores(results, *kind.open(results, layers), top.place, arguments, prefix);
  } else if (arguments.has("rows")) {
    save_layer_states(results, layers, arguments, key, prefix);
  } else {
    save_generated(results, *kind.open(results, layers), top.place, arguments, key, prefix);
  }
  return exit_done;
}

Command sample_command() {
  return {"sample",
          "RESULTS.h5",
          "Draw rows from a model and compare them with the data, or run new rows up a network.",
          "abstrata sample study.h5 --data mnist --layer 3 -o digits",
          {{"model", "KIND", "network, ising or k-pairwise (default: the first that the file has)"},
           {"data", "NAME", "its data set (default: the first)"},
           {"variant", "NAME", "its variant (default: the first)"},
           {"seed", "N", "its seed (default: the first)"},
           {"layer", "N", "use it up to this layer (default: the top)"},
           {"count", "N", "rows to save (default: 64)"},
           {"steps", "N", "a network's Gibbs steps, unless the draws are exact (default: 2000)"},
           {"start", "WHERE", "model (the default), or out of equilibrium: noise or data"},
           {"from-data", "", "the same as --start data"},
           {"rows", "FILE",
            "run these rows up, into PREFIX_layer_1.npy and so on; Ising models score them"},
           {"threshold", "NUMBER", "with --rows: in place of the study's"},
           {"probabilities", "", "with --rows: save each unit's probability, not a draw"},
           {"draw", "N", "another number gives other random draws (default: 1)"},
           {"output,o", "PREFIX",
            "write PREFIX.npy and PREFIX.png (default: samples; with --rows, states or scores)"}},
          run_sample};
}

const Subcommand sample_subcommand(sample_command);

}  // namespace
}  // namespace abstrata

// [layers.NAME]: the layers of any network, from the user's files.

#include <algorithm>
#include <numeric>

#include "analysis/scores/time_order.h"
#include "data/sets/selection.h"
#include "quantities/relations.h"
#include "tasks/inputs/data_keys.h"
#include "tasks/inputs/data_set.h"

namespace abstrata {
namespace {

constexpr std::string_view seed_placeholder = "{seed}";

/// Bits are held from planning on, up to this many bytes a rank. Tasks read all else again.
constexpr size_t most_held_bytes = size_t{256} << 20;

struct LayersKeys {
  static constexpr auto table = "layers.NAME";
  void declare(Keys& keys) {
    keys.add("files", files, "one for each layer, in order of depth",
             {.required = true, .effect = Effect::location});
    keys.add("label_file", label_file, "a whole number for each row");
    reading.declare(keys);
    keys.add("units", units, "measure a random subset of this many", {.bounds = {1, most_columns}});
    keys.add("blocks", blocks, "disjoint blocks of the rows, for error bars",
             {.bounds = {0, 1000}, .applies = seeded_files() == 0});
    if (seeded_files() > 0) blocks = 0;
  }
  size_t seeded_files() const {
    return std::ranges::count_if(
        files, [](const std::string& file) { return file.find(seed_placeholder) != file.npos; });
  }
  size_t units_of(size_t width) const { return std::min(width, units.value_or(width)); }

  std::vector<std::string> files;
  std::filesystem::path label_file;
  ReadingKeys reading;
  std::optional<size_t> units;
  size_t blocks = 5;
};

/// What the study asks of one network.
struct LayersRequest : LayersKeys {
  bool is_recording() const { return reading.recording.value_or(false); }

  std::string name;
};

/// One replicate of a layer: the part of a file that it is. Enough to read it again.
struct LayerPart {
  std::filesystem::path file;
  Digest checksum;
  int64_t seed = 0;  ///< Or the number of a block, where 0 is all the rows.
  int64_t layer = 0;
  std::shared_ptr<const Coding> coding;
};

/// All the rows, then those of each block.
std::vector<std::vector<size_t>> rows_of_parts(const LayersRequest& request, size_t rows) {
  std::vector<std::vector<size_t>> parts;
  if (request.blocks > 0) parts = disjoint_blocks(rows, request.blocks, request.is_recording());
  std::vector<size_t>& all = *parts.emplace(parts.begin(), rows);
  std::iota(all.begin(), all.end(), 0);
  return parts;
}

std::vector<size_t> units_of_part(const LayersRequest& request, const LayerPart& part,
                                  size_t width) {
  return Random(part.checksum.with("units").with(part.seed)).subset(width, request.units_of(width));
}

Samples encode_part(const LayersRequest& request, const LayerPart& part, const RawArray& array,
                    std::span<const size_t> rows) {
  Coding coding = *part.coding;
  const std::vector<size_t> units = units_of_part(request, part, array.columns());
  if (units.size() == array.columns()) return encode(array, rows, coding, part.checksum);
  for (size_t i = 0; i < units.size() && !coding.thresholds.empty(); ++i) {
    coding.thresholds[i] = coding.thresholds[units[i]];
  }
  const auto read_row = [&](size_t row, std::span<double> into) {
    array.copy_row(rows[row], units, into);
  };
  return encode(rows.size(), units.size(), read_row, coding, part.checksum);
}

std::shared_ptr<const Samples> read_part_again(const LayersRequest& request,
                                               const LayerPart& part) {
  const RawArray array = read_matrix(part.file, request.reading.options);
  if (array.digest() != part.checksum) {
    refuse("{} has changed since the run began. Put it back, or start a new results file.",
           array.origin);
  }
  const size_t block = request.blocks > 0 ? part.seed : 0;
  return std::make_shared<const Samples>(
      encode_part(request, part, array, rows_of_parts(request, array.rows())[block]));
}

/// How tasks come by the samples of a part.
decltype(Layer::samples) supply_of(const LayersRequest& request, const LayerPart& part,
                                   Samples samples, size_t& held_bytes) {
  const auto* const bits = std::get_if<BitMatrix>(&samples);
  if (bits == nullptr || held_bytes + bits->words().size_bytes() > most_held_bytes) {
    return [request, part](const TaskContext&) { return read_part_again(request, part); };
  }
  held_bytes += bits->words().size_bytes();
  return holding(std::move(samples));
}

void add_layer_part(Study& study, const LayersRequest& request, const LayerPart& part,
                    const RawArray& array, std::span<const size_t> rows,
                    std::span<const int64_t> labels, size_t& held_bytes) {
  Samples samples = encode_part(request, part, array, rows);
  SampleFacts facts = facts_of(samples, {.recording = request.is_recording()});
  facts.why_not_binary = part.coding->why_not_binary;
  if (facts.columns < array.columns() || !array.column_names.empty()) {
    facts.column_names = array.names_of(units_of_part(request, part, array.columns()));
  }
  Layer layer{{request.name, "base", part.seed, part.layer, static_cast<int64_t>(facts.columns)},
              fmt::format("/layers/{}/seed_{}/layer_{}", request.name, part.seed, part.layer),
              std::move(facts),
              digest_of(samples)};
  layer.samples = supply_of(request, part, std::move(samples), held_bytes);
  if (!labels.empty()) {
    std::vector<int64_t> own(rows.size());
    std::ranges::transform(rows, own.begin(), [&](size_t row) { return labels[row]; });
    layer.labels = std::make_shared<const std::vector<int64_t>>(std::move(own));
  }
  Task task = facts_task(layer);
  task.definition.with(
      InputRemarks{"layers." + request.name + ".files", array.remarks, part.checksum}.lines());
  study.plan.add(std::move(task));
  study.layers.push_back(std::move(layer));
}

/// Adds the file's replicates of a layer, and returns a line on what was read. The first file
/// settles whether the rows are a recording, so that all layers have the same blocks.
std::string add_layer_file(Study& study, LayersRequest& request, LayerPart part,
                           size_t& held_bytes) {
  const RawArray array = read_matrix(part.file, request.reading.options);
  part.coding = std::make_shared<const Coding>(choose_coding(array, request.reading.threshold()));
  if (array.rows() < request.blocks) {
    refuse("{} has {} rows, too few for {} blocks. Lower `blocks`; 0 does without error bars.",
           array.origin, array.rows(), request.blocks);
  }
  part.checksum = study.inputs[part.file.string()] = array.digest();
  const bool found_recording = !request.reading.recording &&
                               rows_follow_each_other(encode_part(
                                   request, part, array, rows_of_parts(request, array.rows())[0]));
  request.reading.recording = request.reading.recording.value_or(found_recording);
  std::vector<int64_t> labels;
  if (!request.label_file.empty()) labels = read_labels(request.label_file, array, study.inputs);
  for (const std::vector<size_t>& rows : rows_of_parts(request, array.rows())) {
    add_layer_part(study, request, part, array, rows, labels, held_bytes);
    ++part.seed;
  }
  return fmt::format(
      "{}, layer {}: {} rows x {} columns{}; {}", request.name, part.layer, array.rows(),
      array.columns(),
      array.columns() > request.units_of(array.columns())
          ? fmt::format(", {} taken at random", *request.units)
          : "",
      describe_reading(array, *part.coding) + (found_recording ? recording_found : ""));
}

std::string with_seed(std::string pattern, int64_t seed) {
  for (size_t at = 0; (at = pattern.find(seed_placeholder)) != pattern.npos;) {
    pattern.replace(at, seed_placeholder.size(), std::to_string(seed));
  }
  return pattern;
}

void add_user_network(Study& study, const std::string& name, size_t& held_bytes) {
  const Settings all = study.settings.table("layers");
  if (study.settings.table("data").has(name))
    all.reject(name, "a data set has the same name. Rename one of them.");
  const Settings table = all.table(name);
  LayersRequest request{read_keys<LayersKeys>(table), name};
  const std::vector<std::string>& patterns = request.files;
  const bool seeded = request.seeded_files() > 0;
  if (patterns.empty()) table.reject("files", "the list is empty. Name a file for each layer.");
  if (seeded && request.seeded_files() != patterns.size()) {
    table.reject("files", "only some of the names have {seed}. Put it in all of them or in none.");
  }
  if (request.blocks == 1)
    table.reject("blocks", "one block gives no error bar. Give 0, or at least 2.");
  const std::vector<int64_t> seeds = seeded ? study.seeds : std::vector{no_seed};
  for (const int64_t seed : seeds) {
    for (size_t depth = 0; depth < patterns.size(); ++depth) {
      const LayerPart part{.file = table.locate("files", with_seed(patterns[depth], seed)),
                           .seed = seed,
                           .layer = static_cast<int64_t>(depth + 1)};
      const std::string note = table.refusing_at(
          "files", [&] { return add_layer_file(study, request, part, held_bytes); });
      if (seed == seeds[0]) study.notes.push_back(note);
    }
  }
  if (request.blocks > 0) {
    study.notes.push_back(fmt::format(
        "{}: seed 0 is all the rows; seeds 1 to {} are disjoint blocks of them, for error bars",
        name, request.blocks));
  }
}

void plan_user_layers(Study& study) {
  size_t held_bytes = 0;
  for (const std::string& name : study.settings.table("layers").names()) {
    add_user_network(study, name, held_bytes);
  }
}

const Registered<Planner> user_layers_planner([] {
  return Planner{Stage::inputs, "layers", plan_user_layers, {keys_of<LayersKeys>()}};
});

}  // namespace
}  // namespace abstrata

// [data.NAME] tables that have a `source`.

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/scores/time_order.h"
#include "core/archive.h"
#include "core/text.h"
#include "data/sets/selection.h"
#include "statistics/held_out.h"
#include "system/memory.h"
#include "tasks/inputs/data_keys.h"
#include "tasks/inputs/data_set.h"

namespace abstrata {
namespace {

struct SourceKeys {
  static constexpr auto table = "data.NAME";
  void declare(Keys& keys) {
    keys.add("source", source, "a known data set or a file",
             {.required = true, .effect = Effect::location});
    const bool own = find_known_set(source) == nullptr;
    keys.add("label_file", files.train.labels, "a whole number for each row", {.applies = own});
    keys.add("test", files.test.samples, "a file of test rows", {.applies = own});
    keys.add("test_label_file", files.test.labels, "their labels",
             {.applies = !files.test.samples.empty()});
    keys.add("hold_out", hold_out, "set a fifth of the rows aside as test rows",
             {.applies = own && files.test.samples.empty()});
    reading.declare(keys);
    keys.add("image_width", image_width, "pixels in a line, for images stored as flat rows",
             {.bounds = {0, most_columns}});
    keys.add("labels", labels, "keep only the rows with these labels");
    keys.add("rows", rows, "a random subset of this many", {.bounds = {1, most_rows}});
  }

  std::string source;
  SourceFiles files;
  bool hold_out = false;
  ReadingKeys reading;
  size_t image_width = 0;
  std::vector<int64_t> labels;
  std::optional<size_t> rows;
};

struct AugmentKeys {
  static constexpr auto table = "data.NAME.augment";
  void declare(Keys& keys) {
    keys.add("rotate", moves.rotate, "by up to this many degrees", {.bounds = {0, 180}});
    keys.add("shift", moves.shift, "by up to this many pixels", {.bounds = {0, most_columns}});
  }

  Augmentation moves;
};

/// What the study asks of one data set.
struct DataRequest : SourceKeys {
  std::string name;
  Settings settings;
  std::optional<Augmentation> augmentation;
};

SourceFiles find_source_files(const DataRequest& request,
                              const std::filesystem::path& data_directory) {
  const Settings& table = request.settings;
  const std::string& source = request.source;
  if (const KnownSet* known = find_known_set(source)) {
    return table.refusing_at("source", [&] { return known_set_files(*known, data_directory); });
  }
  SourceFiles files = request.files;
  files.train.samples = table.locate("source", source);
  const std::string meant = nearest_word(source, known_set_names());
  if (!meant.empty() && !std::filesystem::exists(files.train.samples) &&
      source.find('.') == source.npos) {
    table.reject("source",
                 fmt::format("'{}' is neither a file nor a known data set. Did you mean '{}'?",
                             source, meant));
  }
  return files;
}

DataRequest read_data_request(const Study& study, const std::string& name) {
  const Settings table = study.settings.table("data").table(name);
  DataRequest request{read_keys<SourceKeys>(table), name, table};
  request.files = find_source_files(request, study.data_directory);
  request.files.options = request.reading.options;
  request.files.image_width = request.image_width;
  if (table.has("augment"))
    request.augmentation = read_keys<AugmentKeys>(table.table("augment")).moves;
  return request;
}

void check_wanted_labels(const DataRequest& request, const Source& source) {
  if (request.labels.empty()) return;
  const auto require_labels = [&](const LabelledRows& rows, const char* key) {
    if (!rows.labels.empty()) return;
    request.settings.reject("labels",
                            fmt::format("{} comes with no labels. Give their file as `{}`, or "
                                        "fetch a known set again.",
                                        rows.array.origin, key));
  };
  require_labels(source.train, "label_file");
  if (source.test) require_labels(*source.test, "test_label_file");
  const std::set present(source.train.labels.begin(), source.train.labels.end());
  for (const int64_t label : request.labels) {
    if (present.contains(label)) continue;
    request.settings.reject(
        "labels",
        fmt::format("no row of {} has the label {}. Choose among its {} labels, from {} to {}.",
                    source.train.array.origin, label, present.size(), *present.begin(),
                    *present.rbegin()));
  }
}

void check_augmentation(const DataRequest& request, const LabelledRows& rows) {
  if (!request.augmentation) return;
  if (rows.image_width == 0) {
    request.settings.reject(
        "augment", fmt::format("the rows of {} are not images. If they are flattened ones, give "
                               "`image_width`.",
                               rows.array.origin));
  }
  const size_t side = std::min(rows.image_width, rows.array.columns() / rows.image_width);
  if (static_cast<size_t>(request.augmentation->shift) >= side) {
    request.settings.table("augment").reject(
        "shift", fmt::format("that would empty an image {} pixels across. Shift by less.", side));
  }
}

std::vector<size_t> choose_training_rows(const DataRequest& request, const LabelledRows& rows) {
  std::vector<size_t> chosen = rows_with_labels(rows, request.labels);
  if (!request.rows) return chosen;
  if (*request.rows > chosen.size() && !request.augmentation) {
    request.settings.reject(
        "rows",
        fmt::format("found {}, but there are only {} to choose from in {}. Ask for fewer, or "
                    "make more with `augment`.",
                    *request.rows, chosen.size(), rows.array.origin));
  }
  return request.settings.refusing_at("rows", [&] {
    // Positions and labels take 8 bytes a row each.
    require_memory(static_cast<double>(*request.rows) *
                       static_cast<double>(16 + bytes_for(rows.array.columns())),
                   fmt::format("a data set of {} rows", *request.rows), "Ask for fewer.");
    return draw_rows(chosen, *request.rows, RandomKey{}.with("rows").with(chosen.size()));
  });
}

std::optional<Samples> make_test_rows(const DataRequest& request, const LabelledRows& test,
                                      const Coding& coding) {
  const std::vector<size_t> chosen = rows_with_labels(test, request.labels);
  if (chosen.empty()) return {};
  return request.settings.refusing_at("test", [&] {
    return encode_rows(test, chosen, continue_coding(test.array, coding), request.augmentation);
  });
}

Samples chosen_samples(const Samples& samples, std::span<const size_t> rows) {
  return std::visit(
      [&]<class Held>(const Held& held) -> Samples {
        if constexpr (std::is_same_v<Held, BitMatrix>) {
          return select_rows(held, rows);
        } else {
          Held part(rows.size(), held.columns);
          for (size_t i = 0; i < rows.size(); ++i)
            std::ranges::copy(held.row(rows[i]), part.row(i).begin());
          return part;
        }
      },
      samples);
}

void hold_out_test_rows(const DataRequest& request, size_t rows, NewDataSet& set) {
  if (request.augmentation) {
    request.settings.reject(
        "hold_out",
        "with `augment`, copies of one image would fall on both sides. Give `test` instead.");
  }
  const RowSplit split =
      split_rows(rows, set.facts.recording, RandomKey{}.with("hold out").with(rows));
  if (split.held_out.empty()) request.settings.reject("hold_out", "that takes at least five rows.");
  set.test = chosen_samples(set.samples, split.held_out);
  set.samples = chosen_samples(set.samples, split.fitted);
  if (set.labels.empty()) return;
  for (size_t i = 0; i < split.fitted.size(); ++i) set.labels[i] = set.labels[split.fitted[i]];
  set.labels.resize(split.fitted.size());
}

/// The last set that is made from a source may take its bits away.
NewDataSet make_data_set(const DataRequest& request, Source& source, bool is_last) {
  const LabelledRows& train = source.train;
  check_wanted_labels(request, source);
  check_augmentation(request, train);
  const std::vector<size_t> chosen = choose_training_rows(request, train);
  const Coding coding = request.settings.refusing_at("source", [&] {
    return train.coded ? train.coded->coding
                       : choose_coding(train.array, request.reading.threshold());
  });
  const bool takes_all = is_last && train.coded && chosen.size() == train.array.rows();
  NewDataSet set{request.name, takes_all
                                   ? std::move(source.train.coded->bits)
                                   : encode_rows(train, chosen, coding, request.augmentation)};
  set.remarks = {"data." + request.name + ".source", train.array.remarks, train.checksum};
  const bool found_recording =
      !request.reading.recording && train.image_width == 0 && rows_follow_each_other(set.samples);
  set.facts.recording = request.reading.recording.value_or(found_recording);
  set.facts.image_width = train.image_width;
  set.facts.column_names = train.array.column_names;
  set.facts.why_not_binary = coding.why_not_binary;
  if (!train.labels.empty()) {
    for (const size_t row : chosen) set.labels.push_back(train.labels[row]);
  }
  if (source.test) set.test = make_test_rows(request, *source.test, coding);
  if (request.hold_out) hold_out_test_rows(request, chosen.size(), set);
  set.note = (request.augmentation ? "augmented " : "") + describe_reading(train.array, coding);
  if (found_recording) set.note += recording_found;
  return set;
}

/// All of a set but its matrices, with the checksums of its files.
struct SetFacts {
  void serialise(Archive& archive) {
    SampleFacts& facts = set.facts;
    archive(facts.recording, facts.image_width, facts.column_names, facts.why_not_binary);
    archive(set.labels, set.note, set.remarks.key, set.remarks.reader, set.remarks.checksum);
    archive(files, checksums);
  }

  NewDataSet set;
  std::vector<std::string> files;
  std::vector<Digest> checksums;
};

SharedInput as_shared_input(NewDataSet set, const Source& source) {
  SharedInput shared{set.name};
  shared.matrices.push_back(std::move(set.samples));
  if (set.test) shared.matrices.push_back(std::move(*set.test));
  SetFacts facts{std::move(set)};
  for (const auto& [file, checksum] : source.checksums) {
    facts.files.push_back(file);
    facts.checksums.push_back(checksum);
  }
  Archive archive;
  archive(facts);
  shared.facts = archive.bytes();
  return shared;
}

std::vector<DataRequest> read_data_requests(const Study& study) {
  const Settings all = study.settings.table("data");
  std::vector<DataRequest> requests;
  for (const std::string& name : all.names()) {
    const Settings table = all.table(name);
    if (!table.has("spikes") && !table.has("union"))
      requests.push_back(read_data_request(study, name));
  }
  return requests;
}

/// Each source is read once, and only one is in memory at a time.
void read_data_sources(Study& study) {
  for (std::vector<DataRequest> requests = read_data_requests(study); !requests.empty();) {
    const DataRequest first = requests[0];
    const auto uses_source = [&](const DataRequest& other) { return other.files == first.files; };
    const auto needs_values = [&](const DataRequest& other) {
      return uses_source(other) &&
             (other.augmentation || other.reading.threshold_key != first.reading.threshold_key);
    };
    std::optional<Threshold> threshold;
    if (std::ranges::none_of(requests, needs_values)) threshold = first.reading.threshold();
    Source source =
        first.settings.refusing_at("source", [&] { return load_source(first.files, threshold); });
    auto left = std::ranges::count_if(requests, uses_source);
    for (const DataRequest& request : requests) {
      if (!uses_source(request)) continue;
      study.shared.push_back(as_shared_input(make_data_set(request, source, --left == 0), source));
    }
    std::erase_if(requests, uses_source);
  }
}

void plan_data_sources(Study& study) {
  read_data_requests(study);  // Every rank checks and records the keys.
  for (SharedInput& shared : std::exchange(study.shared, {})) {
    SetFacts facts{{shared.name, std::move(shared.matrices.at(0))}};
    if (shared.matrices.size() > 1) facts.set.test = std::move(shared.matrices[1]);
    Archive archive(std::move(shared.facts));
    archive(facts);
    for (size_t i = 0; i < facts.files.size(); ++i)
      study.inputs[facts.files[i]] = facts.checksums[i];
    add_data_set(study, std::move(facts.set));
  }
}

const Registered<Planner> data_planner([] {
  return Planner{.stage = Stage::inputs,
                 .name = "data",
                 .plan = plan_data_sources,
                 .tables = {keys_of<SourceKeys>(), keys_of<AugmentKeys>()},
                 .read = read_data_sources};
});

}  // namespace
}  // namespace abstrata

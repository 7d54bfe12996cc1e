// [data.NAME] tables that have a `source`.

#include <algorithm>
#include <set>

#include "core/text.h"
#include "data/prepare/selection.h"
#include "system/memory.h"
#include "tasks/inputs/data_keys.h"
#include "tasks/inputs/data_set.h"

namespace abstrata {
namespace {

/// What the study asks of one data set.
struct DataRequest {
  std::string name;
  Settings table;  ///< Its definition has the keys that shape the set, and no path.
  SourceFiles files;
  Threshold threshold;
  std::vector<int64_t> labels;
  std::optional<size_t> rows;
  std::optional<Augmentation> augmentation;
  Definition augmentation_keys;
  bool recording = false;
};

SourceFiles read_source_files(const Settings& table, const std::filesystem::path& data_directory) {
  const std::string source = table.text("source", Settings::required);
  if (const KnownSet* known = find_known_set(source)) {
    return blaming(table, "source", [&] { return known_set_files(*known, data_directory); });
  }
  const auto path = [&](const std::string& key) {
    return table.has(key) ? table.locate(key, table.text(key, Settings::required)) : "";
  };
  SourceFiles files{{path("source"), path("label_file")}, {path("test")}};
  if (table.has("test")) files.test.labels = path("test_label_file");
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
  const Settings all = study.settings.table("data");
  DataRequest request{name, all.table(name),
                      read_source_files(all.table(name), study.data_directory)};
  const Settings& table = request.table;
  request.files.layout = read_layout(table);
  request.files.image_width = table.integer("image_width", 0, {0, most_columns});
  request.threshold = read_threshold(table);
  request.labels = table.integers("labels", std::vector<int64_t>{});
  request.recording = table.flag("recording", false);
  if (table.has("rows")) request.rows = table.integer("rows", Settings::required, {1, most_rows});
  if (table.has("augment")) {
    const Settings augment = table.table("augment");
    request.augmentation = {augment.real("rotate", 0, {0, 180}),
                            augment.integer("shift", 0, {0, most_columns})};
    request.augmentation_keys = augment.definition();
  }
  return request;
}

void check_wanted_labels(const DataRequest& request, const Source& source) {
  if (request.labels.empty()) return;
  const auto require_labels = [&](const LabelledRows& rows, const char* key) {
    if (!rows.labels.empty()) return;
    request.table.reject("labels",
                         fmt::format("{} comes with no labels. Give their file as `{}`, or "
                                     "fetch a known set again.",
                                     rows.array.origin, key));
  };
  require_labels(source.train, "label_file");
  if (source.test) require_labels(*source.test, "test_label_file");
  const std::set present(source.train.labels.begin(), source.train.labels.end());
  for (const int64_t label : request.labels) {
    if (present.contains(label)) continue;
    request.table.reject(
        "labels",
        fmt::format("no row of {} has the label {}. Choose among its {} labels, from {} to {}.",
                    source.train.array.origin, label, present.size(), *present.begin(),
                    *present.rbegin()));
  }
}

void check_augmentation(const DataRequest& request, const LabelledRows& rows) {
  if (!request.augmentation) return;
  if (rows.image_width == 0) {
    request.table.reject(
        "augment", fmt::format("the rows of {} are not images. If they are flattened ones, give "
                               "`image_width`.",
                               rows.array.origin));
  }
  const size_t side = std::min(rows.image_width, rows.array.columns() / rows.image_width);
  if (static_cast<size_t>(request.augmentation->shift) >= side) {
    request.table.table("augment").reject(
        "shift", fmt::format("that would empty an image {} pixels across. Shift by less.", side));
  }
}

std::vector<size_t> choose_training_rows(const DataRequest& request, const LabelledRows& rows) {
  std::vector<size_t> chosen = rows_with_labels(rows, request.labels);
  if (!request.rows) return chosen;
  if (*request.rows > chosen.size() && !request.augmentation) {
    request.table.reject(
        "rows",
        fmt::format("found {}, but there are only {} to choose from in {}. Ask for fewer, or "
                    "make more with `augment`.",
                    *request.rows, chosen.size(), rows.array.origin));
  }
  return blaming(request.table, "rows", [&] {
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
  return blaming(request.table, "test", [&] {
    return encode_rows(test, chosen, continue_coding(test.array, coding), request.augmentation);
  });
}

NewDataSet make_data_set(const DataRequest& request, const Source& source) {
  const LabelledRows& train = source.train;
  check_wanted_labels(request, source);
  check_augmentation(request, train);
  const std::vector<size_t> chosen = choose_training_rows(request, train);
  const Coding coding = blaming(request.table, "source",
                                [&] { return choose_coding(train.array, request.threshold); });
  NewDataSet set{request.name, request.table.definition(),
                 encode_rows(train, chosen, coding, request.augmentation)};
  set.definition.with(request.augmentation_keys)
      .with(fmt::format("data.{}.source (checksum)", request.name), train.checksum);
  set.facts.recording = request.recording;
  set.facts.image_width = train.image_width;
  set.facts.column_names = train.array.column_names;
  set.facts.why_not_binary = coding.why_not_binary;
  if (!train.labels.empty()) {
    for (const size_t row : chosen) set.labels.push_back(train.labels[row]);
  }
  if (source.test) set.test = make_test_rows(request, *source.test, coding);
  set.note = (request.augmentation ? "augmented " : "") + describe_reading(train.array, coding);
  return set;
}

void plan_data_sources(Study& study) {
  const Settings all = study.settings.table("data");
  std::vector<DataRequest> requests;
  for (const std::string& name : all.names()) {
    const Settings table = all.table(name);
    if (!table.has("spikes") && !table.has("union"))
      requests.push_back(read_data_request(study, name));
  }
  // Each source is read once, and only one is in memory at a time.
  while (!requests.empty()) {
    const SourceFiles files = requests[0].files;
    const Source source = blaming(requests[0].table, "source", [&] { return load_source(files); });
    study.inputs.insert(source.checksums.begin(), source.checksums.end());
    const auto uses_source = [&](const DataRequest& request) { return request.files == files; };
    for (const DataRequest& request : requests) {
      if (uses_source(request)) add_data_set(study, make_data_set(request, source));
    }
    std::erase_if(requests, uses_source);
  }
}

const Planner data_planner(Stage::data, "data", plan_data_sources);

}  // namespace
}  // namespace abstrata

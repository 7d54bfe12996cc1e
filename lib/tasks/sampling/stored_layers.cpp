#include "tasks/sampling/stored_layers.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "core/error.h"
#include "data/sets/source.h"
#include "quantities/data.h"
#include "quantities/train.h"
#include "settings/study_file.h"
#include "tasks/inputs/data_keys.h"
#include "tasks/networks/stored_stack.h"

namespace abstrata {
namespace {

std::string last_data_of(const Place& place) { return place.data.substr(place.data.find('>') + 1); }

const Entry* finished_layer(const Results& results, const Place& place, int64_t layer) {
  for (const Entry& entry : results.entries()) {
    const Place& at = entry.place;
    if (at.layer != layer || !results.done(entry)) continue;
    if (layer == 0 && entry.kind == data::kind.name && at.data == last_data_of(place))
      return &entry;
    if ((entry.kind == train::kind.name || entry.kind == "plasticity") && at.data == place.data &&
        at.variant == place.variant && at.seed == place.seed) {
      return &entry;
    }
  }
  return nullptr;
}

bool stores_array(const Results& results, const Entry& entry, const std::string& name) {
  return std::ranges::count(results.array_names(entry.task), name) > 0;
}

/// How a data set was read.
struct RecordedReading {
  static constexpr auto table = "data.NAME";
  void declare(Keys& keys) {
    keys.add("source", source, "");
    keys.add("union", parts, "");
    reading.declare(keys);
  }

  std::string source;
  std::vector<std::string> parts;
  ReadingKeys reading;
};

RecordedReading recorded_reading(const StudyFile& study, const std::string& name) {
  return read_keys<RecordedReading>(study.settings().table("data").table(name));
}

/// The file may have the columns that the study left out, or only those that it used.
RawArray read_same_columns(const std::string& source, const ReadingOptions& studys,
                           const std::vector<std::string>& names, size_t columns) {
  std::vector<ReadingOptions> attempts(3, studys);
  attempts[0].keep = attempts[2].keep = attempts[0].drop = attempts[2].drop = {};
  attempts[2].keep = names;
  std::string problem;
  for (const ReadingOptions& options : attempts) {
    try {
      RawArray array = load_source({.train = {source}, .options = options}).train.array;
      if (array.columns() == columns) return array;
      problem = fmt::format(
          "{} has {} columns, and the network takes {}. Give rows like those it was trained on.",
          source, array.columns(), columns);
    } catch (const InputError& error) {
      if (problem.empty()) problem = error.what();
    }
  }
  throw InputError(problem);
}

/// Where the array has each of the columns that the network was trained on.
std::vector<size_t> places_of_columns(const RawArray& array,
                                      const std::vector<std::string>& names) {
  std::vector<size_t> places(array.columns());
  std::iota(places.begin(), places.end(), 0);
  if (names.empty() || array.column_names.empty() || array.column_names == names) return places;
  for (size_t i = 0; i < names.size(); ++i) {
    places[i] = std::ranges::find(array.column_names, names[i]) - array.column_names.begin();
    if (places[i] < names.size()) continue;
    refuse("{} has no column '{}', which the network was trained on. Give it the same columns.",
           array.origin, names[i]);
  }
  return places;
}

/// Medians are those of the training file, which the results do not hold.
Coding coding_of_training_file(const Results& results, const RecordedReading& recorded) {
  const Provenance& provenance = results.provenance();
  const auto name = std::filesystem::path(recorded.source).filename();
  for (size_t i = 0; i < provenance.input_files.size(); ++i) {
    const std::filesystem::path file = provenance.input_files[i];
    if (file.filename() != name || !std::filesystem::exists(split_source(file).file)) continue;
    const Source source = load_source({.train = {file}, .options = recorded.reading.options});
    if (source.train.checksum.hex() != provenance.input_checksums[i]) continue;
    return choose_coding(source.train.array, recorded.reading.threshold());
  }
  refuse(
      "the study cut each column at its median in {}, and that file is not as and where it was. "
      "Run this where the study was run, or give --threshold.",
      recorded.source);
}

}  // namespace

StoredData stored_data(const Results& results, const Place& place) {
  StoredData found{last_data_of(place)};
  const Entry* const entry = finished_layer(results, place, 0);
  if (entry == nullptr) return found;
  for (const Scalar& scalar : results.scalars(entry->task)) {
    if (scalar.quantity == data::image_width.name) found.image_width = scalar.value;
  }
  if (stores_array(results, *entry, data::column_names.name)) {
    found.column_names = results.array(entry->task, data::column_names.name).texts();
  }
  if (stores_array(results, *entry, data::labels.name)) {
    found.labels = results.array(entry->task, data::labels.name).vector<int64_t>();
  }
  return found;
}

BitMatrix stored_states(const Results& results, const Place& place, int64_t layer) {
  const Entry* const entry = finished_layer(results, place, layer);
  if (entry == nullptr || !stores_array(results, *entry, train::states.name)) return {};
  return unpack_bytes(results.array(entry->task, train::states.name).matrix<uint8_t>(),
                      entry->place.width);
}

void require_finished(const Results& results, const Entry& entry) {
  if (results.done(entry)) return;
  refuse("'{}' is not finished. Resume the study, or choose a lower --layer.", describe(entry));
}

std::vector<Rbm> stored_rbms(const Results& results, const Entry& top) {
  std::vector<Rbm> stack;
  for (const Entry& layer : stack_up_to(results, top)) {
    require_finished(results, layer);
    stack.push_back(
        rbm_from_arrays([&](const std::string& name) { return results.array(layer.task, name); }));
  }
  return stack;
}

BitMatrix read_like_study(const Results& results, const StoredData& data, size_t columns,
                          const std::string& source, const std::string& threshold) {
  StudyFile study = StudyFile::parse(results.path().string(), results.provenance().study);
  std::string name = data.name;
  // The parts of a union may have been read in different ways. The first stands for all.
  while (!recorded_reading(study, name).parts.empty())
    name = recorded_reading(study, name).parts[0];
  if (!threshold.empty()) study.set({"data", name, "threshold"}, threshold, "--threshold");
  const RecordedReading recorded = recorded_reading(study, name);
  const RawArray array =
      read_same_columns(source, recorded.reading.options, data.column_names, columns);
  const std::vector<size_t> places = places_of_columns(array, data.column_names);
  const Threshold cut = recorded.reading.threshold();
  Coding coding;
  if (cut.kind == Threshold::Kind::median && threshold.empty()) {
    const Coding first = coding_of_training_file(results, recorded);
    coding = continue_coding(array, first);
    for (size_t i = 0; i < columns; ++i) coding.thresholds[places[i]] = first.thresholds[i];
  } else {
    coding = choose_coding(array, cut);
  }
  if (coding.kind == Coding::Kind::real) throw InputError(coding.why_not_binary);
  return select_columns(std::get<BitMatrix>(encode(array, coding)), places);
}

}  // namespace abstrata

#include "store/index.h"

#include <algorithm>
#include <array>
#include <functional>
#include <sstream>

#include "core/error.h"
#include "core/text.h"

namespace abstrata {
namespace {

constexpr const char* format_name = "abstrata-results";

template <class Row, class Field>
void write_column(const h5::File& file, const std::string& name, const std::vector<Row>& rows,
                  Field field) {
  std::vector<std::decay_t<std::invoke_result_t<Field, const Row&>>> values;
  values.reserve(rows.size());
  for (const Row& row : rows) values.push_back(std::invoke(field, row));
  file.write(name, Array(values));
}

std::vector<std::string> read_texts(const h5::File& file, const std::string& name) {
  return file.dataset(name).read(Element::text).texts();
}

template <class T>
std::vector<T> read_numbers(const h5::File& file, const std::string& name) {
  return file.dataset(name).read(element_of<T>()).template vector<T>();
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

void check_format(const h5::File& file, const std::filesystem::path& path) {
  if (!file.has("/format/name") || file.read_text("/format/name") != format_name) {
    refuse("{} is an HDF5 file, but not a results file of abstrata.", path.string());
  }
  const int64_t version = read_numbers<int64_t>(file, "/format/version").at(0);
  if (version > results_format_version) {
    refuse("{} has format version {}, and this release reads up to {}. Upgrade abstrata.",
           path.string(), version, results_format_version);
  }
}

std::vector<Entry> read_entries(const h5::File& file) {
  const auto kinds = read_texts(file, "/entries/kind");
  const auto data = read_texts(file, "/entries/data");
  const auto variants = read_texts(file, "/entries/variant");
  const auto seeds = read_numbers<int64_t>(file, "/entries/seed");
  const auto layers = read_numbers<int64_t>(file, "/entries/layer");
  const auto widths = read_numbers<int64_t>(file, "/entries/width");
  const auto groups = read_texts(file, "/entries/group");
  const auto tasks = read_numbers<int64_t>(file, "/entries/task");
  std::vector<Entry> entries;
  for (size_t i = 0; i < kinds.size(); ++i) {
    const Place place{data.at(i), variants.at(i), seeds.at(i), layers.at(i), widths.at(i)};
    entries.push_back({kinds[i], place, groups.at(i), static_cast<size_t>(tasks.at(i))});
  }
  return entries;
}

/// Guards the index itself, which no task's record covers.
Digest index_checksum(const Index& index, const std::string& study) {
  Digest digest = Digest{}.with(study);
  for (const auto& [kind, place, group, task] : index.entries) {
    digest =
        digest.with(fmt::format("{}\n{}\n{}\n{} {} {}\n{}\n{}", kind, place.data, place.variant,
                                place.seed, place.layer, place.width, group, task));
  }
  for (size_t task = 0; task < index.tasks.size(); ++task) {
    const TaskLocation& location = index.locations[task];
    digest = digest.with(index.tasks[task].digest).with(location.group).with(join(location.arrays));
  }
  return digest;
}

}  // namespace

void write_index(const h5::File& file, const Index& index) {
  file.write_text("/format/name", format_name);
  file.write("/format/version", Array(std::vector{results_format_version}));
  file.write_text("/format/index_checksum", index_checksum(index, index.provenance.study).hex());

  const Provenance& provenance = index.provenance;
  file.write_text("/study/name", provenance.name);
  file.write_text("/study/resolved", provenance.study);
  file.write_text("/study/build", provenance.build);
  file.write("/study/input_files", Array(provenance.input_files));
  file.write("/study/input_checksums", Array(provenance.input_checksums));

  const std::vector<Entry>& entries = index.entries;
  write_column(file, "/entries/kind", entries, &Entry::kind);
  write_column(file, "/entries/data", entries, [](auto& e) { return e.place.data; });
  write_column(file, "/entries/variant", entries, [](auto& e) { return e.place.variant; });
  write_column(file, "/entries/seed", entries, [](auto& e) { return e.place.seed; });
  write_column(file, "/entries/layer", entries, [](auto& e) { return e.place.layer; });
  write_column(file, "/entries/width", entries, [](auto& e) { return e.place.width; });
  write_column(file, "/entries/group", entries, &Entry::group);
  write_column(file, "/entries/task", entries,
               [](auto& e) { return static_cast<int64_t>(e.task); });

  write_column(file, "/tasks/digest", index.tasks, [](auto& t) { return t.digest.hex(); });
  write_column(file, "/tasks/definition", index.tasks, &StoredTask::definition);
  write_column(file, "/tasks/estimated_seconds", index.tasks, &StoredTask::estimated_seconds);
  write_column(file, "/tasks/group", index.locations, &TaskLocation::group);
  write_column(file, "/tasks/arrays", index.locations,
               [](auto& l) { return join(l.arrays, "\n"); });
}

Index read_index(const h5::File& file, const std::filesystem::path& path) {
  check_format(file, path);
  Index index;
  index.provenance = {file.read_text("/study/name"), file.read_text("/study/resolved"),
                      file.read_text("/study/build"), read_texts(file, "/study/input_files"),
                      read_texts(file, "/study/input_checksums")};
  index.entries = read_entries(file);
  const auto digests = read_texts(file, "/tasks/digest");
  const auto definitions = read_texts(file, "/tasks/definition");
  const auto seconds = read_numbers<double>(file, "/tasks/estimated_seconds");
  const auto groups = read_texts(file, "/tasks/group");
  const auto arrays = read_texts(file, "/tasks/arrays");
  for (size_t i = 0; i < digests.size(); ++i) {
    index.tasks.push_back({Digest::from_hex(digests[i]), definitions.at(i), seconds.at(i)});
    index.locations.push_back({groups.at(i), lines_of(arrays.at(i))});
  }
  if (file.read_text("/format/index_checksum") !=
      index_checksum(index, index.provenance.study).hex()) {
    refuse("the list of results in {} is damaged. Restore a copy, or run the study anew with -o.",
           path.string());
  }
  return index;
}

bool is_in_index(const std::string& path) {
  return std::ranges::any_of(std::array{"/format/", "/study/", "/entries/", "/tasks/"},
                             [&](const char* group) { return path.starts_with(group); });
}

bool same_results(const Index& a, const Index& b) {
  return index_checksum(a, "") == index_checksum(b, "");
}

}  // namespace abstrata

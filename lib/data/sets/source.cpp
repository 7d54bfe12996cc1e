#include "data/sets/source.h"

#include <algorithm>

#include "core/error.h"

namespace abstrata {
namespace {

size_t image_width_of(const RawArray& array, size_t stated) {
  if (stated > 0 && array.columns() % stated != 0) {
    refuse(
        "{} has {} columns, which is no whole number of lines of {} pixels. Correct "
        "`image_width`.",
        array.origin, array.columns(), stated);
  }
  if (stated > 0) return stated;
  // An axis of 1 is the single channel of a grey image.
  std::vector<size_t> sides(array.extents.begin() + 1, array.extents.end());
  std::erase(sides, 1);
  return sides.size() == 2 ? sides[1] : 0;
}

/// The official names of all EMNIST's splits start so.
bool is_emnist(const RawArray& array, const std::filesystem::path& file) {
  return array.format == Format::idx && file.filename().string().starts_with("emnist-");
}

LabelledRows load_part(const SourceFiles::Part& part, const SourceFiles& files,
                       std::optional<Threshold> threshold,
                       std::map<std::string, Digest>& checksums) {
  LabelledRows rows;
  rows.array = threshold ? read_and_code(part.samples, files.options, *threshold, rows.coded)
                         : read_matrix(part.samples, files.options);
  if (rows.array.extents.size() == 3 && is_emnist(rows.array, part.samples)) {
    permute_axes(rows.array, std::array<size_t, 3>{0, 2, 1});
    rows.array.remarks.emplace_back("EMNIST's transposed images set upright");
  }
  rows.checksum = checksums[part.samples.string()] =
      rows.coded ? rows.coded->checksum : rows.array.digest();
  rows.image_width = image_width_of(rows.array, files.image_width);
  if (!part.labels.empty()) rows.labels = read_labels(part.labels, rows.array, checksums);
  return rows;
}

void check_same_columns(const RawArray& train, const RawArray& test) {
  if (test.columns() != train.columns()) {
    refuse("{} has {} columns, and {} has {}. Give test rows of the same width.", test.origin,
           test.columns(), train.origin, train.columns());
  }
  if (test.column_names.empty() || train.column_names.empty()) return;
  const auto [in_test, in_train] = std::ranges::mismatch(test.column_names, train.column_names);
  if (in_test == test.column_names.end()) return;
  refuse("{} has the column '{}' where {} has '{}'. Give both the same columns in the same order.",
         test.origin, *in_test, train.origin, *in_train);
}

}  // namespace

SourceFiles known_set_files(const KnownSet& set, const std::filesystem::path& data_directory) {
  const std::filesystem::path folder = locate_known_set(set, data_directory);
  const auto file = [&](size_t index) {
    return find_known_file(folder, set.files[index]).value_or("");
  };
  return {.train = {file(0), file(1)}, .test = {file(2), file(3)}};
}

std::vector<int64_t> read_labels(const std::filesystem::path& file, const RawArray& samples,
                                 std::map<std::string, Digest>& checksums) {
  const RawArray labels = read_array(file);
  checksums[file.string()] = labels.digest();
  const size_t count = labels.rows() * labels.columns();
  if (count != samples.rows() || std::ranges::max(labels.extents) != count) {
    refuse("{} has {} x {} labels, and {} has {} rows. Give one whole number for each row.",
           labels.origin, labels.rows(), labels.columns(), samples.origin, samples.rows());
  }
  return whole_numbers(labels);
}

Source load_source(const SourceFiles& files, std::optional<Threshold> threshold) {
  Source source;
  source.train = load_part(files.train, files, threshold, source.checksums);
  if (!files.test.samples.empty()) {
    SourceFiles alike = files;
    // A few test rows of many columns lie the same way as the training rows.
    if (alike.options.samples == SampleAxis::unstated && alike.options.unit_axis == 0) {
      alike.options.samples =
          source.train.array.transposed ? SampleAxis::columns : SampleAxis::rows;
    }
    LabelledRows test = load_part(files.test, alike, {}, source.checksums);
    check_same_columns(source.train.array, test.array);
    test.image_width = source.train.image_width;
    source.test = std::move(test);
  }
  return source;
}

}  // namespace abstrata

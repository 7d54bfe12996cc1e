#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/fetch/known_sets.h"
#include "data/sets/coded_rows.h"

namespace abstrata {

/// The files of a data set and how to read them. Only `train.samples` is needed.
struct SourceFiles {
  struct Part {
    std::filesystem::path samples;
    std::filesystem::path labels;
    bool operator==(const Part&) const = default;
  };
  Part train;
  Part test;
  ReadingOptions options;
  size_t image_width = 0;  ///< For images stored as flat rows.

  bool operator==(const SourceFiles&) const = default;
};

/// Those of the set's files that are at hand. Refuses a set whose training images are not.
SourceFiles known_set_files(const KnownSet& set, const std::filesystem::path& data_directory);

struct LabelledRows {
  RawArray array;
  Digest checksum;              ///< Of the array.
  std::vector<int64_t> labels;  ///< One for each row, or none.
  size_t image_width = 0;
  std::optional<CodedRows> coded;  ///< If so, the array has no values.
};

struct Source {
  LabelledRows train;
  std::optional<LabelledRows> test;
  std::map<std::string, Digest> checksums;  ///< Of what was read from each file.
};

/// Reads the files, sets images upright, and refuses files that do not belong together. Give
/// a `threshold` if only the bits that it makes of the training rows are needed.
Source load_source(const SourceFiles& files, std::optional<Threshold> threshold = {});

/// One whole number for each row of `samples`. Their checksum goes into `checksums`.
std::vector<int64_t> read_labels(const std::filesystem::path& file, const RawArray& samples,
                                 std::map<std::string, Digest>& checksums);

}  // namespace abstrata

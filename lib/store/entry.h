#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "core/digest.h"

namespace abstrata {

/// What a result is about: the first five columns of the CSV.
struct Place {
  std::string data;  ///< "mnist", or "mnist>fashion" for a retrained network.
  std::string variant = "base";
  int64_t seed = 0;   ///< 0 for what is the same under every seed.
  int64_t layer = 0;  ///< 0 is the data itself.
  int64_t width = 0;

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): no pointer.
};

/// One result of a study. Entries with the same definition share one task.
struct Entry {
  std::string kind;  ///< "train", "hfm", ...
  Place place;
  std::string group;  ///< Where its datasets are in the file. No two entries have the same.
  size_t task = 0;
};

/// "hfm of mnist, seed 1, layer 3".
std::string describe(const Entry& entry);

enum class TaskState : uint8_t { waiting, done, failed };

/// A task as the results file knows it.
struct StoredTask {
  Digest digest;           ///< Of the definition.
  std::string definition;  ///< Lines of `key = value`: all that the results depend on.
  double estimated_seconds = 0;
  TaskState state = TaskState::waiting;
  double seconds = 0;   ///< Wall time that it took.
  std::string message;  ///< Why it failed.
};

/// What the file records about the study as a whole.
struct Provenance {
  std::string name;
  std::string study;  ///< TOML, with every default filled in.
  std::string build;
  std::vector<std::string> input_files;
  std::vector<std::string> input_checksums;
};

}  // namespace abstrata

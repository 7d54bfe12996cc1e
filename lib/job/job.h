#pragma once

#include <filesystem>
#include <optional>

#include "core/error.h"
#include "schedule/ranks.h"
#include "settings/study_file.h"

namespace abstrata {

struct JobOptions {
  std::filesystem::path data_directory;
  std::filesystem::path results;
  std::optional<size_t> threads;  ///< For each rank; by default its share of the node's CPUs.
  double checkpoint_seconds = 120;
  bool may_discard = false;
  /// The results file is a temporary one, so a stopped job has nothing to resume.
  bool scratch = false;
  /// Says nothing about ranks and progress unless the job takes a while.
  bool quiet = false;
};

/// Plans the study and runs what its results file lacks. All ranks call it together, and all throw
/// if the study is refused. Only rank 0's exit code counts.
ExitCode run_job(const Ranks& ranks, const StudyFile& file, const JobOptions& options);

}  // namespace abstrata

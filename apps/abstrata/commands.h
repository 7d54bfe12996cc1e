#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "common/command_line.h"
#include "core/registry.h"
#include "schedule/ranks.h"
#include "settings/study_file.h"

namespace abstrata {

/// Adds a command to `abstrata`.
using Subcommand = Registered<Command>;

/// `abstrata NAME FILE` for each analysis that offers it.
std::vector<Command> file_commands();

/// By name.
std::vector<Command> all_commands();

/// Starts MPI unless it runs already. It ends with `main`.
const Ranks& started_ranks();

Option data_directory_option();
/// --data-dir, else $ABSTRATA_DATA, else ./data.
std::filesystem::path data_directory(const Arguments& arguments);

/// `own` followed by the options of every one-file command: --csv, -o, --set and --threads.
std::vector<Option> with_one_file_options(std::vector<Option> own);

/// Runs the study that a one-file command builds, the way `run` does, and prints its results.
int run_one_file_study(const Arguments& arguments, const std::function<StudyFile()>& build);

}  // namespace abstrata

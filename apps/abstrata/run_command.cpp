#include <cmath>
#include <iostream>

#include "abstrata/commands.h"
#include "common/process.h"
#include "job/dry_run.h"
#include "job/job.h"
#include "report/summary.h"
#include "results/csv.h"
#include "system/files.h"
#include "system/stop.h"

namespace abstrata {
namespace {

std::vector<Option> with_job_options(std::vector<Option> own, const std::string& output_help) {
  own.insert(own.end(),
             {{"output,o", "FILE", output_help},
              {"set", "KEY=VALUE", "change a study key; may be repeated", true},
              {"threads", "N", "threads for each rank (default: its share of the node's CPUs)"},
              {"discard", "", "give up results in the file that no longer fit the study"}});
  return own;
}

JobOptions job_options(const Arguments& arguments) {
  JobOptions options{data_directory(arguments), arguments.text("output")};
  if (arguments.has("output") && !options.results.has_filename()) {
    refuse("-o is '{}'. Give the name of a file, such as results.h5.", options.results.string());
  }
  if (arguments.has("threads")) options.threads = arguments.integer("threads", 1, 1);
  constexpr size_t most_threads = 4096;
  if (options.threads > most_threads) refuse("--threads is limited to {}.", most_threads);
  options.may_discard = arguments.has("discard");
  return options;
}

StudyFile with_changes(StudyFile file, const Arguments& arguments) {
  for (const std::string& assignment : arguments.all("set")) file.set(assignment);
  return file;
}

/// Starts MPI, builds the study on every rank, and passes both to `use`.
int on_all_ranks(const std::function<StudyFile()>& build,
                 const std::function<int(const Ranks&, const StudyFile&)>& use) {
  stop_on_signals();
  const Ranks& ranks = started_ranks();
  std::optional<StudyFile> file;
  ranks.together([&] { file = build(); });
  return use(ranks, *file);
}

int run_study(const Arguments& arguments) {
  const std::filesystem::path path = arguments.operands[0];
  const auto build = [&] { return with_changes(StudyFile::read(path), arguments); };
  JobOptions options = job_options(arguments);
  if (options.results.empty()) options.results = path.stem() += ".h5";
  options.checkpoint_seconds = arguments.seconds("checkpoint-every", options.checkpoint_seconds);
  stop_after(arguments.seconds("time-limit", INFINITY));
  if (arguments.has("dry-run")) {
    if (launched_rank() == 0) std::cout << describe_job(build(), options);
    return exit_done;
  }
  return on_all_ranks(build, [&](const Ranks& ranks, const StudyFile& file) {
    return run_job(ranks, file, options);
  });
}

Command run_study_command() {
  return {"run",
          "STUDY.toml",
          "Run a study, alone or under mpirun or srun. Running it again resumes.",
          "mpirun abstrata run study.toml --set training.epochs=10",
          with_job_options(
              {data_directory_option(),
               {"dry-run", "", "show the tasks and what they would cost, and run nothing"},
               {"time-limit", "TIME", "save and stop after this long, such as 45m or 11:30:00"},
               {"checkpoint-every", "TIME", "how often long tasks save their state (default: 2m)"}},
              "the results file (default: STUDY.h5 in the working directory)"),
          run_study};
}

const Subcommand run_subcommand(run_study_command);

}  // namespace

std::vector<Option> with_one_file_options(std::vector<Option> own) {
  own.push_back({"all", "", "show every quantity, in more digits"});
  own.push_back({"csv", "", "print every value as CSV"});
  return with_job_options(std::move(own), "keep the results in this HDF5 file");
}

int run_one_file_study(const Arguments& arguments, const std::function<StudyFile()>& build) {
  JobOptions options = job_options(arguments);
  options.quiet = true;
  options.scratch = options.results.empty();
  const auto use = [&](const Ranks& ranks, const StudyFile& file) {
    std::optional<TemporaryFolder> scratch;
    if (options.scratch) {
      ranks.together([&] {
        if (ranks.is_root()) options.results = scratch.emplace().path() / "results.h5";
      });
      options.results = ranks.broadcast(options.results);
    }
    const ExitCode code = run_job(ranks, file, options);
    if (!ranks.is_root() || code != exit_done) return code;
    const Pool pool({options.results});
    const Detail detail = arguments.has("all") ? Detail::all : Detail::brief;
    arguments.has("csv") ? print_csv(pool.read_measurements(), std::cout)
                         : print_summary(pool, detail, std::cout);
    return code;
  };
  return on_all_ranks([&] { return with_changes(build(), arguments); }, use);
}

}  // namespace abstrata

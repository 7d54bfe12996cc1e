#include <cstdlib>
#include <iostream>
#include <optional>

#include "abstrata/commands.h"
#include "common/process.h"
#include "core/build_info.h"
#include "core/error.h"
#include "core/text.h"
#include "schedule/ranks.h"

namespace abstrata {
namespace {

std::optional<Ranks> ranks_of_job;

double patience_with_ranks() {
  const char* const text = std::getenv("ABSTRATA_PATIENCE");
  if (text == nullptr) return 30;
  char* end = nullptr;
  const double seconds = std::strtod(text, &end);
  if (*end != '\0' || !(seconds >= 1 && seconds <= 1e6)) {
    refuse("ABSTRATA_PATIENCE is '{}'. Give a number of seconds from 1 to 1000000.", text);
  }
  return seconds;
}

/// Under a launcher every command starts MPI, which alone can tell whether the ranks are one job.
void join_launched_ranks(char** words) {
  const std::optional<int> announced = prepare_launch(words);
  if (!announced || started_ranks().size() >= *announced) return;
  refuse(
      "this is rank {} of at least {}, but MPI does not understand the launcher and sees {}. Use "
      "the mpirun of the MPI that abstrata was built with, or 'srun --mpi=pmix'. To run alone, "
      "unset PMI_RANK and PMIX_RANK.",
      launched_rank(), *announced, started_ranks().size());
}

void print_overview(std::ostream& out, const std::vector<Command>& commands) {
  out << "Usage: abstrata COMMAND [options]\n\nMeasures how representations change with depth.\n\n";
  for (const Command& command : commands) {
    out << fmt::format("  {:<12}{}\n", command.name, command.purpose);
  }
  out << "\n'abstrata COMMAND --help' shows a command's options; abstrata-summary shows results.\n"
         "\nExample:\n  mpirun abstrata run study.toml && abstrata-summary study.h5\n";
}

int dispatch(const std::vector<std::string>& words) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) {
    print_overview(std::cerr, commands);
    return exit_bad_input;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_overview(std::cout, commands);
    return exit_done;
  }
  if (words[0] == "--version") {
    std::cout << build_description() << '\n';
    return exit_done;
  }
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name == words[0]) {
      return run_command("abstrata " + command.name, command, {words.begin() + 1, words.end()});
    }
    names.push_back(command.name);
  }
  refuse("unknown command '{}'. {}", words[0], suggest(words[0], names));
}

}  // namespace

const Ranks& started_ranks() {
  return ranks_of_job ? *ranks_of_job : ranks_of_job.emplace(patience_with_ranks());
}

}  // namespace abstrata

int main(int count, char** words) {
  using namespace abstrata;
  set_up_process();
  // Rank 0 speaks for the job, and its exit code is the job's.
  bool speaks = true;
  const int code = exit_code_of([&] {
    join_launched_ranks(words);
    speaks = launched_rank() == 0;
    if (!speaks) {
      std::cout.setstate(std::ios::failbit);
      std::cerr.setstate(std::ios::failbit);
    }
    return dispatch({words + 1, words + count});
  });
  ranks_of_job.reset();
  return speaks ? code : exit_done;
}

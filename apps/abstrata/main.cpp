#include <iostream>

#include "abstrata/commands.h"
#include "core/build_info.h"
#include "core/error.h"
#include "core/text.h"
#include "schedule/cpus.h"
#include "schedule/ranks.h"
#include "system/memory.h"

namespace abstrata {
namespace {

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
}  // namespace abstrata

int main(int count, char** words) {
  abstrata::keep_freed_memory();
  // Rank 0 speaks for the job. Were another to exit with an error first, mpirun would cut it off.
  const bool speaks = abstrata::launched_rank() == 0;
  const int code = abstrata::exit_code_of([&] {
    abstrata::widen_default_binding(words);
    if (!speaks) {
      std::cout.setstate(std::ios::failbit);
      std::cerr.setstate(std::ios::failbit);
    }
    return abstrata::dispatch({words + 1, words + count});
  });
  return speaks ? code : abstrata::exit_done;
}

#include "abstrata/commands.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>

namespace abstrata {

std::vector<Command> all_commands() {
  std::vector<Command> commands = Subcommand::all(&Command::name);
  std::ranges::move(file_commands(), std::back_inserter(commands));
  std::ranges::sort(commands, {}, &Command::name);
  return commands;
}

Option data_directory_option() {
  return {"data-dir", "DIR", "where known data sets are (default: $ABSTRATA_DATA, else ./data)"};
}

std::filesystem::path data_directory(const Arguments& arguments) {
  const char* const from_environment = std::getenv("ABSTRATA_DATA");
  return arguments.text("data-dir", from_environment != nullptr ? from_environment : "data");
}

}  // namespace abstrata
